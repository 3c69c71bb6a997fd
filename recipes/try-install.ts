/** Installs the package in empty projects, from its tarball and from this repository's last commit, and uses it. */
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { listen, staticHost } from "../src/node/io/static-host.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { run } from "./shell.ts";

// Outside the repository, where nothing resolves to its own dependencies.
const work = mkdtempSync(join(tmpdir(), "inkling-install-"));
/** An unknown value makes onnxruntime-node's script fail, as it does where it cannot download CUDA. */
const [SCRIPT_FAILS, SCRIPT_PASSES] = ["unknown", "skip"].map((value) => ({
  ONNXRUNTIME_NODE_INSTALL: value,
}));

const SITE = {
  "site/password.html": '<html lang="en"><h1>Reset your password</h1><p>We send a link by e-mail.',
  "site/bread.html": '<html lang="en"><h1>Bread needs yeast</h1><p>Knead the dough.',
};

const APP = {
  "index.html":
    '<output></output><inkling-search bundle="/app/inkling/"></inkling-search><script type="module" src="main.ts"></script>',
  "main.ts": `import "inkling-search/widget";
    import { openSite } from "inkling-search";
    import { kindOf } from "inkling-search/files";
    const site = await openSite("/app/inkling/");
    const { stage, hits } = await site.search("forgot login", { upTo: "model" });
    document.querySelector("output")!.textContent = stage + " " + kindOf(hits[0]!.id) + " " + hits[0]!.title;`,
  "vite.config.ts": `import { readFileSync } from "node:fs";
    import type { SitePage } from "inkling-search/node";
    import inkling from "inkling-search/vite";
    import { defineConfig } from "vite";
    const pages: SitePage[] = ["password.html", "bread.html"].map((path) => ({ path, html: readFileSync("site/" + path, "utf8") }));
    // @ts-expect-error
    () => inkling({ linkStyle: "none" });
    export default defineConfig({ base: "/app/", build: { outDir: "served/app" }, plugins: [inkling({ pages, widget: false })] });`,
  "plain.config.js": 'export default { base: "/app/", publicDir: "site" };',
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      noEmit: true,
      module: "nodenext",
      target: "es2022",
      types: ["node"],
      skipLibCheck: false,
    },
    files: ["main.ts", "vite.config.ts"],
  }),
};

try {
  run(`npm pack --loglevel warn --pack-destination "${work}"`, ".");
  const tarball = join(work, readdirSync(work)[0]!);
  run(`npx --yes publint@0.3.25 --strict "${tarball}"`, work);
  run(`npx --yes @arethetypeswrong/cli@0.18.5 --profile esm-only "${tarball}"`, work);

  index(install("tarball-without-runtime", tarball, SCRIPT_FAILS), { isNative: false });
  const project = install("tarball", tarball, SCRIPT_PASSES);
  index(project, { isNative: true });
  await useInApp(project);

  const commit = execSync("git rev-parse HEAD", { encoding: "utf8" }).trim();
  index(install("git", `git+${pathToFileURL(resolve("."))}#${commit}`, SCRIPT_FAILS), { isNative: false });
  console.log("\nEvery installation works.");
} finally {
  rmSync(work, { recursive: true, force: true });
}

function write(folder: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

function install(name: string, source: string, env?: NodeJS.ProcessEnv): string {
  const project = join(work, name);
  write(project, { "package.json": '{ "private": true, "type": "module" }', ...SITE });
  run(`npm install --no-audit --no-fund "${source}"`, project, env);
  return project;
}

function index(project: string, { isNative }: { isNative: boolean }): void {
  assert.equal(existsSync(join(project, "node_modules/onnxruntime-node")), isNative);
  const inkling = (command: string) =>
    execSync(`npx --no inkling ${command}`, { cwd: project, encoding: "utf8" });
  console.log(inkling("index site"));
  const { stage, hits } = JSON.parse(inkling('search site "forgot login" --up-to rerank --json'));
  assert.deepEqual([stage, hits[0].id], ["rerank", "password.html"]);
  for (const file of ["LICENSE", "dist/third-party-notices.txt"])
    assert(existsSync(join(project, "node_modules/inkling-search", file)));
}

/** Checks the types, and the library in a Vite app: in development with and without the plugin, and built. */
async function useInApp(project: string): Promise<void> {
  write(project, APP);
  run("npm install --no-audit --no-fund vite@8 typescript@5 @types/node@20", project, SCRIPT_PASSES);
  run("npx --no -- tsc", project);
  run("npx --no vite build", project);

  const vite: typeof import("vite") = await import(
    pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")).href
  );
  const browser = await launchChromium();
  const check = async (url: string) => {
    const tab = await browser.newPage();
    await tab.goto(url);
    await tab.getByText("model html Reset your password").waitFor({ timeout: 300_000 });
    await tab.getByRole("combobox").fill("dough");
    await tab.getByText("Bread needs yeast").waitFor();
    await tab.close();
  };
  const { server, url } = await listen(staticHost(join(project, "served")), 0);
  const repository = process.cwd();
  process.chdir(project);
  try {
    await check(`${url}app/`);
    for (const configFile of ["vite.config.ts", "plain.config.js"]) {
      const dev = await vite.createServer({ configFile, server: { host: "127.0.0.1", port: 0 } });
      await check((await dev.listen()).resolvedUrls!.local[0]!).finally(() => dev.close());
    }
  } finally {
    process.chdir(repository);
    await browser.close();
    server.close().closeAllConnections();
  }
}
