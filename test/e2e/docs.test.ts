import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { transform } from "sucrase";
import { build } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { DEFAULT_MODELS } from "../../src/node/models/model-source.ts";
import { visit } from "../support/browser.ts";
import { launchChromium } from "../support/chromium.ts";
import { CACHE, CLI, folderOf, idsOf, search } from "../support/cli.ts";
import { BLOCKS, blockOf, commands } from "../support/docs.ts";
import { installPackage } from "../support/package.ts";
import { NPM_SITE, page } from "../support/sites.ts";

const SCRIPTS = BLOCKS.filter(({ lang }) => lang === "js" || lang === "ts");

/** Has the pages and queries that the examples speak of. */
const project = installPackage(
  folderOf({
    "dist/git-reset.html": page("git reset", "<p>Undo the last commit. Try --dry-run first."),
    "dist/git-revert.html": page("git revert", "<p>Undo a commit with a new one."),
    "dist/git-push.html": page("git push", "<p>Prefer --force-with-lease."),
    // Outside English the model's vocabulary is left out, which keeps each build short.
    "inkling.config.json": JSON.stringify({ language: "fi", embedder: DEFAULT_MODELS.english }),
    "queries.csv": blockOf("docs/evaluation.md", "csv"),
  }),
);
const node = (...args) =>
  promisify(execFile)(process.execPath, args, {
    cwd: project,
    env: { ...process.env, INKLING_CACHE: CACHE },
  });

describe("commands", () => {
  test("those that need only a small site and the default models succeed", async () => {
    await node(CLI, "index", "dist");
    for (const copy of ["docs", "site", "old-dist"])
      cpSync(join(project, "dist"), join(project, copy), { recursive: true });
    const runnable = commands.filter(([line]) =>
      /^inkling (index|search|eval|models) (dist|docs|site|public\S*)(?!\S|.* --(embedder|reranker) )/.test(
        line,
      ),
    );
    expect(runnable.length).toBeGreaterThan(8);
    for (const [line, args] of runnable)
      expect((await node(CLI, ...args)).stdout, line).toMatch(/Indexed|Wrote|git-reset|nDCG/i);
  });
});

test("the scripts for a page run, and their searches find something", async () => {
  const examples = SCRIPTS.filter(({ text }) => /\bawait /.test(text) && !/from "(?!\/inkling\/)/.test(text));
  expect(examples.length).toBeGreaterThan(6);
  // What an example may take from those before it. Every answer that it then gets is counted in `found`.
  const setting = `import { openCollection, openSite } from "/inkling/inkling.js";
    const [site, notes, other] = await Promise.all([openSite(), openCollection("notes"), openCollection("other")]);
    const metadata = { folder: "inbox", tags: ["paid"], sent: new Date("2026-06-01") };
    await notes.put({ id: "bill", text: "The invoice was late.", metadata });
    Object.assign(window, { site, notes, other, openSite, openCollection, render() {} });
    const searcher = Object.getPrototypeOf(Object.getPrototypeOf(site));
    const { run } = searcher;
    searcher.run = async function* (...args) {
      for await (const answer of run.apply(this, args)) {
        found.push((answer.hits ?? answer.passages).length);
        yield answer;
      }
    };`;
  const modules = [
    setting,
    ...examples.map(({ text }) => transform(text, { transforms: ["typescript"] }).code),
  ];

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { tab, host, problems } = await visit(browser, NPM_SITE);
  host.intercept = (url, response) =>
    url.startsWith("/example/") &&
    response.writeHead(200, { "content-type": "text/javascript" }).end(modules[url.split("/")[2]]);
  for (const [at, module] of modules.entries()) {
    const found = await tab.evaluate(`window.found = [], import("/example/${at}").then(() => found)`);
    const searches = module.match(/\.(search|stream|context)\(/g) ?? [];
    expect(found.length, module).toBeGreaterThanOrEqual(searches.length);
    expect(found, module).not.toContain(0);
  }
  expect(problems).toEqual([]);
});

test("the scripts for Node index what they are given", async () => {
  const [first, second] = ["docs/node.md", "docs/moving.md"].map((path) => blockOf(path, "js"));
  folderOf({ "first.js": `${first}\nconsole.log(hits[0].url);`, "second.js": second }, project);
  expect((await node("first.js")).stdout).toMatch(/Indexed 5 pages.*\n\/shop\/lamp\n$/s);
  await node("second.js");
  expect(idsOf(await search(join(project, "public"), "reset"))).toEqual(["posts/undo"]);
});

test("the Vite config builds a site with search", async () => {
  const { text } = SCRIPTS.find(({ text }) => text.includes("inkling-search/vite"));
  const root = folderOf(
    {
      "vite.config.js": text,
      "index.html": page("Lamps", "wick"),
      "public/drafts/a.html": page("Draft", "wick"),
    },
    join(project, "app"),
  );
  process.env.INKLING_CACHE = CACHE;
  await build({ root, logLevel: "error" });
  expect(idsOf(await search(join(root, "dist"), "wick"))).toEqual(["index.html"]);
});
