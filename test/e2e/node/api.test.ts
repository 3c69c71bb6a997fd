import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { describe, expect, test, vi } from "vitest";
import { indexSite, openSite, writeModels } from "../../../src/node/index.ts";
import { DEFAULT_MODELS } from "../../../src/node/models/model-source.ts";
import { CACHE, coldCache, contentsOf, folderOf, idsOf, manifestOf, SILENT } from "../../support/cli.ts";
import { HELP_PAGES, HELP_SITE, page } from "../../support/sites.ts";

const indexWords = (options) => indexSite({ keywordOnly: true, reporter: SILENT, ...options });
const pagesOf = (files) => Object.entries(files).map(([path, html]) => ({ path, html }));
async function searchIn(folder, query, options) {
  const site = await openSite(folder);
  return site.search(query, options).finally(() => site.close());
}

describe("the Node API", () => {
  test("pages that are not on disk give the bundle that their files would", async () => {
    const [site, output] = [folderOf(HELP_PAGES), folderOf()];
    await indexWords({ site, language: "fi" });
    async function* pages() {
      yield* pagesOf(HELP_PAGES).toReversed();
    }
    const result = await indexWords({ pages: pages(), output, language: "fi" });
    expect(result).toMatchObject({
      pages: 10,
      outOfTime: false,
      dropped: expect.arrayContaining([{ id: "ask.html", reason: "marked noindex" }]),
    });
    expect(contentsOf(output)).toEqual(contentsOf(join(site, "inkling")));
  });

  test("files, pages and records are searched, filtered and sorted together", async () => {
    const site = folderOf({
      "a.html": page("A", "walnut"),
      "b.html": page("B", '<p data-inkling-sort="price:20">lamp'),
    });
    await indexWords({
      site,
      pages: [{ path: "a.html", html: page("A", "pecan") }],
      records: [
        {
          url: "/shop/oil lamp?size=2",
          text: "# Oil lamp\n\n## Wick\n\nTrim it.",
          format: "markdown",
          sorts: { price: 3 },
          filters: { kind: ["lamp", "oil"] },
        },
        {
          url: "https://example.com/v#t=5",
          id: "video",
          title: "Tour",
          text: "a lamp",
          details: { author: "Zebedee" },
          breadcrumbs: ["Videos"],
          sorts: { price: 100 },
        },
        { url: "/javascript:alert(1)", text: "scheme" },
      ],
    });
    const first = async (query, options) => (await searchIn(site, query, options)).hits[0];
    expect([await first("walnut"), (await first("pecan")).id]).toEqual([undefined, "a.html"]);
    expect(await first("trim")).toMatchObject({
      title: "Oil lamp",
      sections: [{ url: "/shop/oil%20lamp?size=2#wick" }],
    });
    expect(await first("zebedee")).toMatchObject({
      id: "video",
      url: "https://example.com/v#t=5",
      breadcrumbs: ["Videos"],
    });
    expect((await first("scheme")).url).toBe("/javascript%3Aalert(1)");
    expect(idsOf(await searchIn(site, "lamp", { sort: { by: "price" } }))).toEqual([
      "shop/oil%20lamp?size=2",
      "b.html",
      "video",
    ]);
    expect((await searchIn(site, "lamp", { filter: { kind: "oil" } })).hits).toHaveLength(1);
  });

  test.each([
    [{ output: undefined, pages: [] }, /Give a "site"/],
    [{ pages: [] }, /no page to index/],
    [{ pages: {} }, /pages must be a list/],
    [{ pages: [{ path: "../a.html", html: "a" }] }, /pages\[0\].path must be/],
    [{ pages: [{ path: "a.html", content: "a" }] }, /html of a.html must be a string/],
    [{ pages: pagesOf({ "a.html": "a" }).flatMap((one) => [one, one]) }, /Two pages have the path a.html/],
    [{ records: [{ url: "javascript:alert(1)", text: "a" }] }, /url of records\[0\]/],
    [{ records: [{ url: "/a", content: "a", text: "" }] }, /records\[0\] \(\/a\) has "content"/],
    [{ records: [{ url: "/a" }] }, /text of records\[0\]/],
    [
      {
        records: [
          { url: "/a", text: "" },
          { url: "a", text: "" },
        ],
      },
      /named a\. Give the record an "id"/,
    ],
    [{ records: [{ url: "/a", text: "<i>".repeat(2000), format: "html" }] }, /\(\/a\) cannot be read.*nest/],
    [{ records: [], keywordsOnly: true }, /"keywordsOnly" is not an option/],
  ])("mistake %# is refused by name", async (options, message) => {
    await expect(indexWords({ output: folderOf(), ...options })).rejects.toThrow(message);
  });

  test("a record that is left out takes no page's file from the index on disk", async () => {
    const site = folderOf({ "a/index.html": "First", "b/index.html": "Second" });
    const records = [{ url: "/draft", text: "Soon" }];
    await indexWords({ site, records, exclude: ["draft"], fromDisk: true });
    const scripts = readdirSync(join(site, "inkling/disk")).map((name) =>
      readFileSync(join(site, "inkling/disk", name)),
    );
    expect(scripts.join()).toContain("b/index.html");
  });

  test("the summary has a column of downloads for each language", async () => {
    const pages = ["en", "de"].map((lang) => ({ path: `${lang}.html`, html: `<html lang="${lang}">Text` }));
    const { summary } = await indexWords({ pages, output: folderOf() });
    expect(summary).toMatch(/^ +(de +en|en +de)\n +keyword +[\d.]+ kB +[\d.]+ kB$/m);
  });

  test("no link leads the bundle out of the site, or the cache into it", async () => {
    const [site, outside] = [folderOf({ "a.html": page("A", "text") }), folderOf()];
    symlinkSync(site, join(outside, "alias"));
    await expect(indexSite({ site, cache: join(outside, "alias/cache") })).rejects.toThrow(
      /would be published/,
    );
    symlinkSync(outside, join(site, "inkling"));
    await expect(indexWords({ site })).rejects.toThrow(/link out of the site/);
  });

  test("an index and models that are written to one folder at once are both kept", async () => {
    const site = folderOf(HELP_PAGES);
    const output = join(site, "inkling");
    // Both runs get as far as the lock before either has it.
    mkdirSync(join(output, ".inkling-lock"), { recursive: true });
    const lock = vi.spyOn(lockfile, "lock");
    const runs = [indexWords({ site }), writeModels(output, { cache: CACHE, reporter: SILENT })];
    const waiting = () => new Set(lock.mock.calls.map(([, options]) => options)).size;
    await expect.poll(waiting, { timeout: 120_000 }).toBe(2);
    lock.mockRestore();
    rmSync(join(output, ".inkling-lock"), { recursive: true, force: true });
    await Promise.all(runs);
    expect((await searchIn(site, "password")).hits).not.toEqual([]);
    expect(existsSync(join(output, manifestOf(site).models.embedder.weights.folder, "0.bin"))).toBe(true);
  });

  test("past its time budget a build ships keyword search, and the next goes on from the cache", async () => {
    const site = folderOf(
      Object.fromEntries(
        Array.from({ length: 20 }, (_, at) => [`${at}.html`, page("Lampe", `Nummer ${at}`)]),
      ),
    );
    const options = {
      site,
      cache: coldCache(),
      language: "de",
      embedder: DEFAULT_MODELS.english,
      timeBudget: 600,
    };
    // The time runs out with the third vector.
    const [clock, notes] = [new AbortController(), []];
    const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(clock.signal);
    let made = 0;
    const progress = (label) => ({
      advance: () => /chunks/.test(label) && ++made === 3 && clock.abort(),
      end() {},
    });
    const first = await indexSite({ ...options, reporter: { note: (note) => notes.push(note), progress } });
    expect(timeout).toHaveBeenCalledWith(600_000);
    timeout.mockRestore();
    expect([first.outOfTime, notes.at(-1)]).toEqual([true, expect.stringContaining("keyword search only")]);
    expect(await searchIn(site, "lampe")).toMatchObject({ stage: "keyword", hits: { length: 10 } });

    const second = await indexSite({ ...options, reporter: SILENT });
    expect([second.outOfTime, (await searchIn(site, "lampe")).stage]).toEqual([false, "instant"]);
    expect(Number(/Embedded (\d+)/.exec(second.summary)[1])).toBeLessThanOrEqual(17);
  });
});

describe("third-party notices", () => {
  const noticeIn = (folder) => readFileSync(join(folder, "third-party-notices.txt"), "utf8");

  test("the package has those of its libraries and data", () => {
    const notices = noticeIn("dist");
    for (const name of [
      "lunr",
      "commander",
      "undici",
      "@orama/stemmers",
      "@orama/stopwords",
      "pdfjs-dist",
      "onnxruntime-web",
      "preact",
    ])
      expect(notices).toMatch(new RegExp(`^${name} \\d.*\n\n\\s*\\S`, "m"));
    expect(notices).not.toMatch(/^(vitest|pagefind|react) \d/m);
  });

  test("a bundle has those of its scripts and words, and each model and runtime its own", () => {
    const bundle = join(HELP_SITE, "inkling");
    for (const holder of ["Kevin Atkinson", "Martin Porter", "Oliver Nightingale", "Microsoft Corporation"])
      expect(noticeIn(bundle)).toContain(holder);
    const {
      indexes: [{ meaning, reranker }],
      runtimes,
    } = manifestOf(HELP_SITE);
    for (const { name, weights } of [meaning.embedder, reranker])
      expect(noticeIn(join(bundle, weights.folder))).toMatch(
        new RegExp(`${name}\nLicence: apache-2.0.*TERMS AND CONDITIONS`, "s"),
      );
    for (const { folder } of [runtimes.wasm, runtimes.webgpu])
      expect(noticeIn(join(bundle, folder))).toContain("Microsoft Corporation");
  });

  test("they go when their models do", async () => {
    const site = folderOf(HELP_PAGES);
    await indexSite({ site, cache: CACHE, reporter: SILENT, reranker: false });
    const { weights } = manifestOf(site).indexes[0].meaning.embedder;
    expect(noticeIn(join(site, "inkling", weights.folder))).toContain("Licence");
    await indexWords({ site });
    expect(existsSync(join(site, "inkling/models"))).toBe(false);
  });
});
