import { createHash, randomBytes } from "node:crypto";
import { rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../../../src/node/io/static-host.ts";
import { CacheFolder } from "../../../../src/node/models/cache-folder.ts";
import { modelSource } from "../../../../src/node/models/model-source.ts";
import { contentsOf, fileOf, folderOf, run } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";

const WEIGHTS = randomBytes(300_000);
const CONFIG = Buffer.from("{}");
const COMMIT = "c".repeat(40);
const SHA256 = createHash("sha256").update(WEIGHTS).digest("hex");
/** What `git hash-object` gives for `{}`. */
const GIT_ID = "9e26dfeeb6e641a33dae4961196235bdb965b21b";

async function serve(answer) {
  const requests = [];
  const { server, url } = await listen((request, response) => {
    requests.push({ method: request.method, url: request.url, ...request.headers });
    answer(request, response);
  }, 0);
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url, requests };
}

/** Answers as the hub does, with large files on another origin. Each of `faults` takes one GET of the weights. */
async function mockHub(faults = []) {
  const cdn = await serve((request, response) => {
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    const rest = WEIGHTS.subarray(from);
    if (rest.length === 0) return response.writeHead(416).end();
    const start = () =>
      response.writeHead(from ? 206 : 200, { "content-length": rest.length, etag: `"${"e".repeat(64)}"` });
    (faults.shift() ?? (() => start().end(rest)))({ response, start, rest });
  });
  const hub = await serve(({ url }, response) => {
    response.setHeader("x-repo-commit", COMMIT);
    if (url.startsWith("/old/")) response.writeHead(307, { location: url.replace("/old/", "/owner/") }).end();
    else if (url.startsWith("/private/")) response.writeHead(401).end();
    else if (url === "/owner/model/resolve/main/config.json")
      response.writeHead(200, { etag: `"${GIT_ID}"` }).end(CONFIG);
    else if (url.endsWith("/weights"))
      response.writeHead(302, { location: cdn.url, "x-linked-etag": `"${SHA256}"` }).end();
    else response.writeHead(404).end();
  });
  vi.stubEnv("HF_ENDPOINT", hub.url);
  return { hub, cdn };
}

const cutAfter =
  (bytes) =>
  ({ start, rest, response }) =>
    start().write(rest.subarray(0, bytes), () => setTimeout(() => response.destroy(), 50));
const stallAfter =
  (bytes) =>
  ({ start, rest }) =>
    start().write(rest.subarray(0, bytes));
const status =
  (code) =>
  ({ response }) =>
    response.writeHead(code).end();
const altered = ({ start, rest }) => start().end(Buffer.alloc(rest.length));

let cache = "";
let notes = [];
const reporter = { note: (note) => notes.push(note) };
const read = (path, model = "owner/model") =>
  modelSource(model, new CacheFolder(cache, reporter), reporter).read(path);
const kept = (path) => join(cache, "downloads/owner/model/%40main", path);
const getsWeights = async (model) => expect((await read("weights", model)).equals(WEIGHTS)).toBe(true);
const leftovers = () => Object.keys(contentsOf(cache)).filter((path) => /\.(part|tmp)$/.test(path));

beforeEach(() => {
  [cache, notes] = [folderOf(), []];
  for (const name of Object.keys(process.env))
    if (/^(HF_|HUGGING|TRANSFORMERS_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_HOME", folderOf());
});
afterEach(() => vi.unstubAllEnvs());

describe("the token", () => {
  test("goes to the hub, through its own redirects, and never to another origin", async () => {
    const { hub, cdn } = await mockHub();
    vi.stubEnv("HF_TOKEN", "hf_secret\n");
    await getsWeights("old/model");
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(
      new Set(["Bearer hf_secret"]),
    );
    expect(cdn.requests).toHaveLength(1);
    expect(JSON.stringify(cdn.requests)).not.toContain("secret");
  });

  test("may be the stored one, unless that is switched off", async () => {
    const { hub } = await mockHub();
    folderOf({ token: "hf_stored" }, process.env.HF_HOME);
    await read("a");
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    await read("b");
    expect(hub.requests.map(({ authorization }) => authorization)).toEqual(["Bearer hf_stored", undefined]);
  });

  test("is in no message", async () => {
    await mockHub();
    vi.stubEnv("HF_TOKEN", "hf_secret\nmore");
    await expect(read("config.json")).rejects.toThrow(/^(?!.*secret).*Check HF_TOKEN/s);
  });
});

test("a download goes on from where it was cut or stalled, however often, and outlasts a busy server", async () => {
  const { cdn } = await mockHub([status(503), ...Array(4).fill(cutAfter(50_000)), stallAfter(50_000)]);
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "1");
  await getsWeights();
  const starts = cdn.requests.map(({ range }) => Number(/\d+/.exec(range ?? "0")));
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  expect(starts.at(-1)).toBeGreaterThan(100_000);
  expect(leftovers()).toEqual([]);
});

test("the next run continues one that failed, also where the server sends it all again", async () => {
  const { cdn } = await mockHub([cutAfter(100_000), status(400), ({ response }) => response.end(WEIGHTS)]);
  await expect(read("weights")).rejects.toThrow(/status 400/);
  await getsWeights();
  expect(cdn.requests.at(-1).range).toMatch(/^bytes=[1-9]\d*-$/);
});

describe("a hub whose quota is used up", () => {
  const limited =
    (seconds) =>
    ({ response }) =>
      response.writeHead(429, { ratelimit: `"resolvers";r=0;t=${seconds}` }).end();

  test("is left alone until it is renewed", async () => {
    let isRenewed = false;
    const { cdn } = await mockHub([
      (request) => {
        setTimeout(() => (isRenewed = true), 1000);
        limited(1)(request);
      },
      (request) => (isRenewed ? request.start().end(request.rest) : limited(0)(request)),
    ]);
    await getsWeights();
    expect([cdn.requests.length, notes]).toEqual([2, [expect.stringMatching(/waiting 2 s.*HF_TOKEN/)]]);
  });

  test("fails the run at once if that is too long, and no wait outlasts the run", async () => {
    await mockHub([limited(3600), limited(299)]);
    await expect(read("weights")).rejects.toThrow(/429.*a wait of 3601 s/);
    const stop = new AbortController();
    const impatient = { note: () => stop.abort(new Error("stopped")), signal: stop.signal };
    const source = modelSource("owner/model", new CacheFolder(cache, reporter), impatient);
    await expect(source.read("weights")).rejects.toThrow("stopped");
  });
});

test("two runs may download one file at once", async () => {
  await mockHub([cutAfter(70_000), cutAfter(130_000)]);
  await Promise.all([getsWeights(), getsWeights()]);
});

test("a file with the wrong checksum is fetched again, and never kept", async () => {
  await mockHub(Array(5).fill(altered));
  await expect(read("weights")).rejects.toThrow(/checksum/);
  expect(contentsOf(cache)).toEqual({});
  await getsWeights();
  expect(await read("config.json")).toEqual(CONFIG);
});

describe("a download that is damaged in the cache", () => {
  test("is fetched again, unless only its checksum was", async () => {
    const { cdn } = await mockHub();
    await getsWeights();
    const whole = contentsOf(cache);
    const damages = [
      () => truncateSync(kept("weights"), 1000),
      () => writeFileSync(kept("weights"), Buffer.from(WEIGHTS).reverse()),
      () => rmSync(kept("weights")),
      () => truncateSync(kept("weights.sum")),
      () => rmSync(kept("weights.sum")),
    ];
    for (const damage of damages) {
      damage();
      await getsWeights();
      expect(contentsOf(cache)).toEqual(whole);
    }
    expect(cdn.requests).toHaveLength(4);
  });

  test("is started again if it had broken off", async () => {
    await mockHub();
    folderOf({ [`weights.${SHA256}.part`]: "not its start" }, kept(""));
    await getsWeights();
    expect(leftovers()).toEqual([]);
  });

  test("is named where it cannot be fetched, but one that never had a checksum is used", async () => {
    await mockHub([undefined, status(400), status(400)]);
    await getsWeights();
    truncateSync(kept("weights"), 1000);
    await expect(read("weights")).rejects.toThrow(/weights is damaged in the cache, and could not be down/);
    folderOf({ "older/weights": "unchecked" }, kept(""));
    expect(String(await read("older/weights"))).toBe("unchecked");
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(read("weights")).rejects.toThrow(/weights is damaged in the cache.*HF_HUB_OFFLINE/);
    writeFileSync(kept("config.json"), CONFIG);
    expect(await read("config.json")).toEqual(CONFIG);
  });

  test("of Hugging Face's own clients is passed over", async () => {
    await mockHub();
    const files = {
      "refs/main": COMMIT,
      [`snapshots/${COMMIT}/config.json`]: CONFIG,
      [`blobs/${SHA256}`]: "cut",
    };
    const theirs = folderOf(files, join(process.env.HF_HOME, "hub/models--owner--model"));
    symlinkSync(`../../blobs/${SHA256}`, join(theirs, `snapshots/${COMMIT}/weights`));
    await getsWeights();
  });
});

test("a download needs no cache that it can write to, even to go on after a cut", async () => {
  const { cdn } = await mockHub([cutAfter(100_000)]);
  cache = fileOf("cache", "a file where a folder must go");
  await getsWeights();
  expect(cdn.requests.at(-1).range).toMatch(/^bytes=[1-9]\d*-$/);
  expect(notes).toEqual([expect.stringMatching(/cache.downloads.*could not be written/)]);
});

test("a web page, a missing model and a private one are refused at once", async () => {
  const { cdn } = await mockHub([
    ({ response }) => response.writeHead(200, { "content-type": "text/html" }).end("Log in"),
  ]);
  await expect(read("weights")).rejects.toThrow(/was a web page/);
  expect(cdn.requests).toHaveLength(1);
  await expect(read("config.json", "owner/other")).rejects.toThrow(/404: there is no such model/);
  await expect(read("config.json", "private/model")).rejects.toThrow(/401.*HF_TOKEN/);
});

test("weights that the hub lacked are asked for again, and optional files are not", async () => {
  const { hub } = await mockHub();
  for (const path of ["model.safetensors", "modules.json", "model.safetensors", "modules.json"])
    await read(path);
  expect(hub.requests.map(({ url }) => url.split("/").at(-1))).toEqual([
    "model.safetensors",
    "modules.json",
    "model.safetensors",
  ]);
});

test("a proxy is used, except for what NO_PROXY names", async () => {
  const { hub, cdn } = await mockHub();
  const proxy = await serve((_, response) => response.writeHead(405).end());
  const tunnels = new Set();
  proxy.server.on("connect", ({ url }, client) => {
    tunnels.add(url);
    const target = connect(Number(url.split(":")[1]), "127.0.0.1", () =>
      client.write("HTTP/1.1 200 OK\r\n\r\n"),
    );
    for (const socket of [client, target]) socket.on("error", () => {});
    client.pipe(target).pipe(client);
  });
  vi.stubEnv("HTTP_PROXY", proxy.url);
  vi.stubEnv("NO_PROXY", new URL(cdn.url).host);
  await getsWeights();
  expect([...tunnels]).toEqual([new URL(hub.url).host]);
});

describe("HF_HUB_OFFLINE", () => {
  test("makes no request, knows what the hub lacked, and says what to do for the rest", async () => {
    const { hub } = await mockHub();
    await Promise.all([read("config.json"), read("modules.json")]);
    hub.requests.length = 0;
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    expect([await read("config.json"), await read("modules.json")]).toEqual([CONFIG, undefined]);
    await expect(read("weights")).rejects.toThrow(
      /weights is not in the cache.*HF_HUB_OFFLINE.*--keyword-only/,
    );
    expect(hub.requests).toEqual([]);
  });

  test("takes what Hugging Face's own clients have downloaded", async () => {
    const { hub } = await mockHub();
    const files = {
      "refs/main": COMMIT,
      [`snapshots/${COMMIT}/config.json`]: CONFIG,
      [`snapshots/${COMMIT}/weights`]: WEIGHTS,
    };
    folderOf(files, join(process.env.HF_HOME, "hub/models--owner--model"));
    await getsWeights();
    vi.stubEnv("HF_HUB_OFFLINE", "true");
    expect(await read("modules.json")).toBeUndefined();
    expect(hub.requests).toEqual([]);
  });
});

describe("the command", () => {
  const index = (...options) =>
    run(["index", folderOf({ "a.html": page("A", "text") }), "--cache", cache, ...options]);

  test("says what to do when the hub cannot be reached", async () => {
    const { server, url } = await serve();
    server.on("connection", (socket) => socket.destroy());
    vi.stubEnv("HF_ENDPOINT", url);
    expect(await index()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /config.json could not be downloaded from http:.*HTTPS_PROXY.*a folder.*--keyword-only/,
      ),
    });
  });

  test("ships keyword search when the hub takes longer than the time budget", async () => {
    vi.stubEnv("HF_ENDPOINT", (await serve(() => {})).url);
    expect(await index("--time-budget", "1")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Indexed 1 page"),
      stderr: expect.stringContaining(
        "The time budget of 1 s ran out, so this build has keyword search only.",
      ),
    });
  });
});
