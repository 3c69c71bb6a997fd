/**
 * Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands: WebKit over HTTP, and
 * Firefox through its own Marionette, so that it needs no driver.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { listen } from "../../src/node/io/static-host.ts";
import { folderOf } from "./cli.ts";
import { onPath } from "./programs.ts";

const KEYS = { Enter: "\ue007", Control: "\ue009", Escape: "\ue00c", ArrowDown: "\ue015" };
/** Marionette's name for a command, and its place in WebDriver's HTTP. */
const PATHS = {
  Navigate: "url",
  ExecuteScript: "execute/sync",
  PerformActions: "actions",
  SetTimeouts: "timeouts",
};

export const OTHER_BROWSERS = {
  Firefox: {
    isInstalled: () => !!onPath("firefox-esr", "firefox"),
    packages: ["firefox-esr"],
    start: startFirefox,
  },
  WebKit: {
    isInstalled: () => !!onPath("WebKitWebDriver") && !!onPath("Xvfb"),
    packages: ["webkit2gtk-driver", "xvfb"],
    start: startWebKit,
  },
};

export async function launch(name) {
  const { isInstalled, packages } = OTHER_BROWSERS[name];
  if (!isInstalled()) throw new Error(`${name} is missing. Install ${packages.join(" and ")}.`);
  const children = [];
  const home = folderOf();
  const run = (program, args, env = {}) => {
    const options = { env: { PATH: process.env.PATH, HOME: home, ...env }, detached: true };
    children.push(spawn(program, args, { ...options, stdio: ["ignore", "pipe", "ignore"] }));
    return children.at(-1);
  };
  const close = () => {
    // With all that each has started.
    for (const { pid, exitCode } of children.reverse()) if (exitCode === null) process.kill(-pid, "SIGKILL");
  };
  const send = await OTHER_BROWSERS[name].start(run, home).catch((error) => {
    close();
    throw error;
  });
  await send("SetTimeouts", { script: 170_000 });
  const act = (source) => send("PerformActions", { actions: [source] });
  const stroke = (keys) => [
    ...keys.map((value) => ({ type: "keyDown", value })),
    ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
  ];
  return {
    close,
    goto: (url) => send("Navigate", { url }),
    /** Takes an expression or a function, as Playwright's does. */
    async evaluate(code, argument) {
      const value = typeof code === "string" ? code : `(${code})(${JSON.stringify(argument)})`;
      const script = `return (async () => JSON.stringify([await (${value})]))()`;
      return JSON.parse(await send("ExecuteScript", { script, args: [] }))[0];
    },
    type: (text) => act({ type: "key", id: "keys", actions: [...text].flatMap((key) => stroke([key])) }),
    press: (chord) =>
      act({ type: "key", id: "keys", actions: stroke(chord.split("+").map((key) => KEYS[key] ?? key)) }),
    click: (x, y) =>
      act({
        type: "pointer",
        id: "mouse",
        actions: [
          { type: "pointerMove", x: Math.round(x), y: Math.round(y) },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ],
      }),
  };
}

async function startFirefox(run, home) {
  const preferences = {
    "marionette.port": 0,
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": false,
  };
  const lines = Object.entries(preferences).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
  const profile = folderOf({ "user.js": lines.join("\n") }, join(home, "profile"));
  run(onPath("firefox-esr", "firefox"), [
    "--headless",
    "--marionette",
    "--no-remote",
    "--profile",
    profile,
  ]).stdout.resume();
  const port = await whenReady(() =>
    Number(/\d+/.exec(readFileSync(join(profile, "MarionetteActivePort"), "utf8"))[0]),
  );

  // A message is its length in bytes, a colon, and JSON.
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  const waiting = new Map();
  let unread = Buffer.alloc(0);
  socket.on("data", (data) => {
    unread = Buffer.concat([unread, data]);
    while (unread.includes(":")) {
      const start = unread.indexOf(":") + 1;
      const end = start + Number.parseInt(unread.subarray(0, start).toString(), 10);
      if (end > unread.length) return;
      const { 1: id, 2: error, 3: result } = JSON.parse(unread.subarray(start, end));
      unread = unread.subarray(end);
      waiting.get(id)?.(error, result);
    }
  });
  const send = (command, parameters) =>
    new Promise((resolve, reject) => {
      const id = waiting.size;
      waiting.set(id, (error, result) => (error ? reject(new Error(error.message)) : resolve(result?.value)));
      const message = JSON.stringify([0, id, `WebDriver:${command}`, parameters]);
      socket.write(`${Buffer.byteLength(message)}:${message}`);
    });
  await send("NewSession", {});
  return send;
}

async function startWebKit(run) {
  const [display] = await once(
    run("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"]).stdout,
    "data",
  );
  const { server, url } = await listen(() => {}, 0);
  await once(server.close(), "close");
  run("WebKitWebDriver", [`--port=${new URL(url).port}`], {
    DISPLAY: `:${String(display).trim()}`,
    // There is no GPU, and drawing through a software one takes a core.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  }).stdout.resume();
  await whenReady(() => fetch(`${url}status`));
  const post = async (path, parameters) => {
    const response = await fetch(
      url + path,
      parameters && { method: "POST", body: JSON.stringify(parameters) },
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  const { sessionId } = await post("session", { capabilities: {} });
  return (command, parameters) => post(`session/${sessionId}/${PATHS[command] ?? command}`, parameters);
}

/** Asks again until a program that is starting has the answer. */
async function whenReady(ask, tries = 1200) {
  try {
    return await ask();
  } catch (error) {
    if (tries === 0) throw error;
    await setTimeout(100);
    return whenReady(ask, tries - 1);
  }
}
