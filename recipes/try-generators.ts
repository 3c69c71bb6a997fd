/** Builds each recipe with its real generator, and searches the result in a browser, under a sub-path. */
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { listen, staticHost } from "../src/node/io/static-host.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { run } from "./shell.ts";

const WORK = resolve(".cache/recipes");
const NPM = "npm install --no-audit --no-fund";
const PIP = "python3 -m venv .venv && .venv/bin/pip install -q -r requirements.txt";

const RECIPES = {
  vitepress: { install: NPM, build: "npm run build", site: "docs/.vitepress/dist", hasRouter: true },
  docusaurus: { install: NPM, build: "npm run build", site: "build", hasRouter: true },
  mkdocs: { install: PIP, build: "mkdocs build && inkling index site", site: "site", hasRouter: false },
  sphinx: {
    install: PIP,
    build: "sphinx-build -M html docs build && inkling index build/html",
    site: "build/html",
    hasRouter: false,
  },
};
type Name = keyof typeof RECIPES;

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RECIPES);
for (const name of names) assert(name in RECIPES, `The recipes are ${Object.keys(RECIPES).join(", ")}.`);
for (const name of names as Name[]) await search(name, build(name));

/** Returns a folder that has the built site in `manual`. */
function build(name: Name): string {
  const { install, build, site } = RECIPES[name];
  const project = join(WORK, name);
  const link = (target: string, path: string) => {
    mkdirSync(join(project, path, ".."), { recursive: true });
    symlinkSync(resolve(target), join(project, path));
  };
  const links = { "node_modules/inkling-search": ".", "node_modules/.bin/inkling": "dist/node/cli.js" };
  for (const path of ["docs", "served", site, ...Object.keys(links)])
    rmSync(join(project, path), { recursive: true, force: true });
  cpSync(`recipes/${name}`, project, { recursive: true });
  if (!existsSync(join(project, "docs/index.rst")))
    cpSync("recipes/pages", join(project, "docs"), { recursive: true });
  run(install, project);
  for (const [path, target] of Object.entries(links)) link(target, path);
  chmodSync("dist/node/cli.js", 0o755);

  const PATH = [join(project, ".venv/bin"), join(project, "node_modules/.bin"), process.env.PATH].join(
    delimiter,
  );
  run(build, project, { PATH });
  cpSync(join(project, site), join(project, "served/manual"), { recursive: true });
  return join(project, "served");
}

async function search(name: Name, served: string): Promise<void> {
  const { server, url } = await listen(staticHost(served), 0);
  const browser = await launchChromium("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  try {
    const tab = await browser.newPage({ viewport: { width: 1100, height: 620 } });
    const errors: string[] = [];
    tab.on("pageerror", (error) => errors.push(error.message));
    const shoot = (state: string) => tab.screenshot({ path: join(WORK, `${name}-${state}.png`) });
    const ask = async (query: string) => {
      await tab.locator("inkling-search").getByRole("button").first().click();
      await tab.getByRole("combobox").fill(query);
      await tab.locator("inkling-search[data-stage=instant]").waitFor({ state: "attached" });
    };

    await tab.goto(`${url}manual/`, { waitUntil: "networkidle" });
    await tab.evaluate("window.isFirstLoad = true");
    await ask("unpack archive");
    await shoot("results");
    await tab.keyboard.press("Enter");
    await tab.waitForURL(/\/manual\/backups(\.html|\/)?#restore-an-archive$/);
    await tab.waitForFunction("CSS.highlights.size > 0");
    assert.equal(await tab.evaluate("window.isFirstLoad === true"), RECIPES[name].hasRouter);
    await shoot("page");

    // By meaning alone, and from a page that may be in a folder of its own.
    await ask("cannot sign in, lost credentials");
    await tab.keyboard.press("Enter");
    await tab.getByRole("heading", { name: "Reset your password" }).waitFor();
    await tab.setViewportSize({ width: 380, height: 620 });
    await shoot("phone");
    assert.deepEqual(errors, []);
    console.log(`\n${name} works. Its screenshots are in ${WORK}.`);
  } finally {
    await browser.close();
    server.close().closeAllConnections();
  }
}
