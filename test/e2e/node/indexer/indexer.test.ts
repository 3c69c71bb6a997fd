import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fingerprint } from "../../../../src/node/io/files.ts";
import { listen } from "../../../../src/node/io/static-host.ts";
import { DEFAULT_MODELS } from "../../../../src/node/models/model-source.ts";
import {
  CLI,
  coldCache,
  contentsOf,
  folderOf,
  idsOf,
  inkling,
  manifestOf,
  run,
  search,
} from "../../../support/cli.ts";
import { HELP_PAGES, NPM_SITE, page } from "../../../support/sites.ts";

const indexWords = (site, ...options) => inkling("index", site, "--keyword-only", ...options);
const digestOf = (folder) =>
  Object.entries(contentsOf(folder)).map(([path, bytes]) => `${path} ${fingerprint([bytes])}`);
/** Outside English the model's vocabulary is not embedded, which keeps a build with an empty cache short. */
const QUICK = ["--language", "de", "--embedder", DEFAULT_MODELS.english];

describe("pages", () => {
  test("dropped ones are counted, and named with their reasons on request", async () => {
    const outside = folderOf({ "secret.html": page("Secret", "xyzzy") });
    const site = folderOf({
      "a.html": page("A", "plugh"),
      "draft.html": page("Draft", "xyzzy"),
      "empty.html": "<nav>xyzzy</nav>",
      "hidden.html": page("Hidden", "xyzzy", '<meta name="robots" content="noindex">'),
      "old.html": page("Old", "xyzzy", '<meta http-equiv="refresh" content="0;url=a.html">'),
    });
    symlinkSync("a.html", join(site, "0.html"));
    symlinkSync("gone.html", join(site, "broken.html"));
    symlinkSync(join(outside, "secret.html"), join(site, "out.html"));
    symlinkSync(outside, join(site, "elsewhere"));
    const printed = await indexWords(site, "--list-dropped", "--exclude", "draft.*");
    expect(printed.split("\n").slice(0, 9)).toEqual([
      "Dropped elsewhere/: link to a folder",
      "Dropped 0.html: link to another page",
      "Dropped broken.html: broken link",
      "Dropped draft.html: excluded",
      "Dropped empty.html: no text",
      "Dropped hidden.html: marked noindex",
      "Dropped old.html: redirect",
      "Dropped out.html: link out of the site",
      "Indexed 1 page (en) in 1 chunk.",
    ]);
    const blobs = Object.values(contentsOf(join(site, "inkling/data"))).map((blob) =>
      gunzipSync(Buffer.from(blob, "base64")),
    );
    expect(blobs.join()).toContain("plugh");
    expect(blobs.join()).not.toContain("xyzzy");

    await indexWords(site, "--keep", "noindex", "--glob", "h*.html");
    expect(idsOf(await search(site, "xyzzy"))).toEqual(["hidden.html"]);
  });

  test("the run fails, and says why, if none is left", async () => {
    const site = folderOf({ "a.html": page("A", "text") });
    const { code, stderr } = await run(["index", site, "--content", "#nothing"]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/no page to index.*nothing matches the content selector/),
    ]);
    expect(existsSync(join(site, "inkling"))).toBe(false);
    expect((await run(["index", folderOf()])).stderr).toMatch(/No file matches/);
    expect((await run(["index", join(site, "a.html")])).stderr).toMatch(/is not a folder/);
  });

  test("other encodings, line ends and odd names read as clean ones do", async () => {
    const html = "<title>Gâteau</title>\n<p>Un café\nnoir";
    const files = {
      "plain.html": html,
      "BOM.HTML": `\ufeff${html.replaceAll("\n", "\r\n")}`,
      "utf16.htm": Buffer.from(`\ufeff${html}`, "utf16le"),
      "declared.html": Buffer.from(`<meta charset="iso-8859-1">${html}`, "latin1"),
      "undeclared.html": Buffer.from(html, "latin1"),
      "javascript:a b#%.html": html,
    };
    const site = folderOf(files);
    await indexWords(site);
    const { hits } = await search(site, "cafe");
    expect(hits.map(({ title, excerpt }) => [title, excerpt])).toEqual(
      Object.keys(files).map(() => ["Gâteau", "Un café noir"]),
    );
    expect(hits.map(({ url }) => url)).toContain("/javascript%3Aa%20b%23%25.html");
  });
});

describe("the bundle", () => {
  test("a new build replaces the old one's files and no others", async () => {
    const site = folderOf({
      "a.html": page("A", "walnut"),
      "inkling/notes.txt": "mine",
      "inkling/data/photos/1.bin": "mine",
      "inkling/disk/empty.js": "",
    });
    // As a run that was killed leaves one.
    mkdirSync(join(site, "inkling/data/0123456789abcdef"));
    await indexWords(site);
    await indexWords(folderOf({ "a.html": page("A", "pecan") }, site));
    const [{ segments, realWords }] = manifestOf(site).indexes;
    const kept = ["photos", ...[segments[0], realWords].map(({ folder }) => folder.replace("data/", ""))];
    expect(readdirSync(join(site, "inkling/data")).sort()).toEqual(kept.sort());
    for (const mine of ["notes.txt", "disk/empty.js"])
      expect(existsSync(join(site, "inkling", mine))).toBe(true);
    expect(idsOf(await search(site, "pecan"))).toEqual(["a.html"]);
  });

  test("someone else's file is never overwritten", async () => {
    const site = folderOf({ "a.html": page("A", "text"), "widget.js": "mine" });
    const before = contentsOf(site);
    expect((await run(["index", site, "--keyword-only", "--output", site])).stderr).toMatch(
      /widget.js is not a file that Inkling wrote/,
    );
    expect(contentsOf(site)).toEqual(before);
  });

  test("a run that fails, before writing or in the middle of it, leaves the last good one whole", async () => {
    const site = folderOf({ "a.html": page("A", "walnut") });
    await indexWords(site);
    const good = contentsOf(join(site, "inkling"));
    folderOf({ "a.html": page("A", "pecan"), "deep.html": "<div>".repeat(5000) }, site);
    expect((await run(["index", site])).stderr).toMatch(/deep.html cannot be read.*nest/);
    rmSync(join(site, "deep.html"));

    const hub = await listen((_, response) => response.writeHead(503).end(), 0);
    onTestFinished(() => hub.server.close());
    const { stderr } = await run(["index", site, "--cache", folderOf()], { env: { HF_ENDPOINT: hub.url } });
    expect(stderr).toMatch(/could not be downloaded.*503.*--keyword-only/);
    expect(contentsOf(join(site, "inkling"))).toEqual(good);

    folderOf({ "inkling/models": "a file where a folder must go" }, site);
    expect((await run(["index", site])).code).toBe(1);
    expect(contentsOf(join(site, "inkling"))).toMatchObject(good);
    expect(idsOf(await search(site, "walnut"))).toEqual(["a.html"]);
  });

  test("no file is larger than hosts allow", () => {
    const bundle = join(NPM_SITE, "inkling");
    const sizes = readdirSync(bundle, { recursive: true }).map((path) => statSync(join(bundle, path)).size);
    expect(Math.max(...sizes)).toBeLessThan(25 * 2 ** 20);
  });

  test("a cache inside the site is refused", async () => {
    const site = folderOf(HELP_PAGES);
    expect((await run(["index", site, "--cache", join(site, "cache")])).stderr).toMatch(/would be published/);
  });
});

describe("embedding", () => {
  test("the summary gives each stage's download, and an edit embeds only what changed", async () => {
    const site = folderOf({ ...HELP_PAGES, "new.html": page("New", `Written at ${Date.now()}.`) });
    const printed = await inkling("index", site);
    expect(printed).toContain("Embedded 1 new chunk.");
    expect(printed).toMatch(
      /keyword +[\d.]+ kB\n +instant +[\d.]+ kB more\n +model +[\d.]+ MB more.*\n +rerank +[\d.]+ MB more/,
    );
  });

  test("a run resumes after Ctrl-C, and gives the same bytes as an uncached and a cached one", async () => {
    const options = (cache, output) => [
      "index",
      NPM_SITE,
      "--glob",
      "{configuring,using}-npm/*",
      ...QUICK,
      "--cache",
      cache,
      "--output",
      output,
    ];
    const embedded = (printed) => Number(/Embedded (\d+) new/.exec(printed)[1]);
    const [uncached, resumed, cached] = [folderOf(), folderOf(), folderOf()];
    const whole = await run(options(coldCache(), uncached));
    expect(whole.stderr).toMatch(/Embedding \d+ chunks.*left/);
    expect(Object.keys(contentsOf(uncached)).length).toBeGreaterThan(50);

    const cache = coldCache();
    const child = spawn(process.execPath, [CLI, ...options(cache, resumed)], { stdio: "ignore" });
    const log = () =>
      join(
        cache,
        readdirSync(cache, { recursive: true }).find((path) => path.endsWith(".vectors")),
      );
    await vi.waitFor(() => expect(statSync(log()).size).toBeGreaterThan(8000), {
      timeout: 120_000,
      interval: 20,
    });
    child.kill("SIGINT");
    await once(child, "exit");
    expect(contentsOf(resumed)).toEqual({});
    truncateSync(log(), statSync(log()).size - 7);

    expect(embedded(await inkling(...options(cache, resumed)))).toBeLessThan(embedded(whole.stdout) - 10);
    expect(embedded(await inkling(...options(cache, cached)))).toBe(0);
    expect(digestOf(resumed)).toEqual(digestOf(uncached));
    expect(digestOf(cached)).toEqual(digestOf(uncached));
  });

  test("without the native runtime it runs on WASM and says so", async () => {
    const bare = mkdtempSync(join(tmpdir(), "inkling-"));
    onTestFinished(() => rmSync(bare, { recursive: true }));
    cpSync("dist", join(bare, "dist"), { recursive: true });
    const options = {
      cli: join(folderOf({ "package.json": '{"type":"module"}' }, bare), "dist/node/cli.js"),
      env: { NODE_PATH: "" },
    };
    const site = folderOf(HELP_PAGES);
    const { code, stderr } = await run(["index", site, ...QUICK], options);
    expect([code, stderr]).toEqual([0, expect.stringContaining("run on WASM")]);
    const results = JSON.parse(
      (await run(["search", site, "forgot login", "--up-to", "model", "--json"], options)).stdout,
    );
    expect([results.stage, results.hits[0].id]).toEqual(["model", "password.html"]);
  });

  test("a site in another language gets the multilingual model and no reranker", async () => {
    const german = (title, text) => page(title, text).replace('lang="en"', 'lang="de-DE"');
    const site = folderOf({
      "brot.html": german("Brot backen", "Der Teig muss an einem warmen Ort gehen."),
      "kennwort.html": german("Kennwort zurücksetzen", "Wir senden Ihnen einen Link."),
      "zug.html": german("Fahrplan", "Der Zug fährt stündlich."),
    });
    await inkling("index", site);
    expect(await search(site, "train times", "--up-to", "rerank", "--limit", "1")).toMatchObject({
      stage: "model",
      shortfall: { stage: "rerank", code: "not-built" },
      hits: [{ id: "zug.html" }],
    });
  });
});
