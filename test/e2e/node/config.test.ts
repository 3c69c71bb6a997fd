import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkConfig } from "../../../src/node/config/check-config.ts";
import { CACHE, CLI, folderOf, idsOf, manifestOf, search } from "../../support/cli.ts";
import { page } from "../../support/sites.ts";

const PAGES = {
  "dist/guide/index.html": page("Guide", "<p>Light the lantern.</p>"),
  "dist/blog/lanterns.html": page("All about them", "<p>A lantern is a lantern.</p>"),
  "dist/shop.html": page("Shop", "<p>We sell oil.</p>"),
};

/** Runs `inkling index` in a new folder that holds these files and a site in `dist`. */
function index(files, ...args) {
  const cwd = folderOf({ ...PAGES, ...files });
  const env = { ...process.env, INKLING_CACHE: CACHE };
  return {
    cwd,
    site: join(cwd, "dist"),
    ...spawnSync(process.execPath, [CLI, "index", ...args], { cwd, env, encoding: "utf8" }),
  };
}

const OPTIONS = JSON.stringify({ site: "dist", keywordOnly: true, linkStyle: "bare", exclude: ["blog/**"] });

test.each([
  [
    "ts",
    `import { Config } from "inkling-search";\nimport { options } from "./options.mjs";\nexport default (options as object) satisfies Config;`,
  ],
  ["mjs", `export default ${OPTIONS};`],
  ["js", `export default ${OPTIONS};`],
  ["cjs", `module.exports = ${OPTIONS};`],
  ["json", `\ufeff${OPTIONS}`],
])(
  "inkling.config.%s is found in the working folder, and nothing is left beside it",
  async (extension, source) => {
    const name = `inkling.config.${extension}`;
    const { cwd, site, stderr } = index({
      [name]: source,
      "options.mjs": `export const options = ${OPTIONS};`,
    });
    expect(stderr).toBe(`Using ${name}.\n`);
    expect((await search(site, "lantern")).hits.map(({ url }) => url)).toEqual(["/guide"]);
    expect(readdirSync(cwd).sort()).toEqual(["dist", name, "options.mjs"]);
  },
);

test("flags win, and the rest of the file still holds", async () => {
  const config = JSON.stringify({
    site: "other",
    keywordOnly: true,
    linkStyle: "bare",
    glob: "*/*.html",
    exclude: ["guide/**"],
  });
  const { site } = index(
    { "inkling.config.json": config },
    "dist",
    "--link-style",
    "file",
    "--exclude",
    "blog/**",
  );
  expect((await search(site, "lantern oil")).hits.map(({ url }) => url)).toEqual(["/guide/index.html"]);
});

test("--config names a file whose paths start at it, and --no-config reads none", () => {
  const files = {
    "inkling.config.json": "broken",
    "conf/a.json": '{"site": "../dist", "output": "out", "keywordOnly": true}',
  };
  expect(existsSync(join(index(files, "--config", "conf/a.json").cwd, "conf/out/inkling.json"))).toBe(true);
  expect(index(files, "dist", "--no-config", "--keyword-only").stdout).toContain("Indexed 3 pages");
});

test("synonyms, boosts, pins and versions reach the search", async () => {
  const config = {
    site: "dist",
    keywordOnly: true,
    synonyms: [["oil", "paraffin"]],
    boosts: { "blog/**": 0.1, "news/**": 2 },
    pins: { "buy a lantern": "shop.html" },
    versions: { new: "guide", old: "blog" },
  };
  const { site, stderr } = index({ "inkling.config.json": JSON.stringify(config) });
  expect(stderr).toBe('Using inkling.config.json.\nThe boost for "news/**" matches no page.\n');
  expect(idsOf(await search(site, "paraffin"))).toEqual(["shop.html"]);
  expect(idsOf(await search(site, "lantern"))).toEqual(["guide/index.html", "blog/lanterns.html"]);
  expect((await search(site, "buy a lantern")).hits[0]).toMatchObject({
    id: "shop.html",
    pinned: true,
    metadata: { version: ["new", "old"] },
  });
});

test("shared models are written to their own folder, and found there", async () => {
  const config = {
    site: "dist",
    keywordOnly: true,
    reranker: false,
    sharedModels: { folder: "shared", url: "../../shared/" },
  };
  const { cwd, site } = index({ "inkling.config.json": JSON.stringify(config) }, "--no-keyword-only");
  expect([readdirSync(join(cwd, "shared")).length > 0, existsSync(join(site, "inkling/models"))]).toEqual([
    true,
    false,
  ]);
  expect(manifestOf(site).sharedModels).toBe("../../shared/");
  expect((await search(site, "lamp", "--up-to", "model")).stage).toBe("model");
});

test.each([
  [{}, [], /Name the folder of built HTML/],
  [{}, ["--config", "none.ts"], /none.ts does not exist/],
  [{ "a.yml": "" }, ["--config", "a.yml"], /a.yml: Its name must end in one of .ts,/],
  [
    { "inkling.config.ts": "", "inkling.config.json": "" },
    [],
    /inkling.config.ts and inkling.config.json. Keep one/,
  ],
  [
    { "inkling.config.ts": "export const site: string = 'dist';" },
    [],
    /inkling.config.ts: It must `export default`/,
  ],
  [{ "inkling.config.ts": "export default {\n site: };" }, [], /inkling.config.ts: Unexpected token \(2:/],
  [{ "inkling.config.json": '{"site": 1}' }, [], /inkling.config.json: site must be a string/],
])("%j with %j fails with the cause", (files, args, message) => {
  expect(index(files, ...args)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("every flag of index is an option of the file", () => {
  const flags = index({}, "--help")
    .stdout.match(/(?<=^ {2}--)[\w-]+/gm)
    .map((flag) => flag.replace(/^no-/, ""));
  const keys = flags
    .filter((flag) => flag !== "config")
    .map((flag) => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
  expect(keys).toContain("linkStyle");
  expect(checkConfig(Object.fromEntries(keys.map((key) => [key, undefined])))).toEqual({});
});
