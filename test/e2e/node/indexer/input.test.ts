import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tracedChunks } from "../../../../src/core/documents/formats.ts";
import { InklingError } from "../../../../src/core/errors.ts";
import { readMarkup } from "../../../../src/core/files/markup.ts";
import { BlobList, unpack } from "../../../../src/core/format/blobs.ts";
import { Dictionary, writeDictionary } from "../../../../src/core/format/dictionary.ts";
import { parseManifest } from "../../../../src/core/format/manifest.ts";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { readSafetensors } from "../../../../src/node/models/convert/safetensors.ts";
import { openSiteFolder } from "../../../../src/node/open-site.ts";
import { contentsOf, folderOf, idsOf, inkling, manifestOf, run, search } from "../../../support/cli.ts";
import { allText, documentOf, siteOf } from "../../../support/marked-sites.ts";
import { holds } from "../../../support/property.ts";
import { HELP_PAGES, page } from "../../../support/sites.ts";

const markdownText = (text) =>
  tracedChunks({ id: "a", text, format: "markdown" })
    .map((chunk) => chunk.text)
    .join(" ");
const storedText = (site) =>
  Object.entries(contentsOf(join(site, "inkling")))
    .filter(([path]) => /\.(bin|json)$/.test(path))
    .map(([path, bytes]) => (path.endsWith(".bin") ? gunzipSync : String)(Buffer.from(bytes, "base64")))
    .join();

describe("files as people save them", () => {
  test.each(["\n", "\r\n", "\r"])("preformatted lines may end in %j", (end) => {
    expect(allText(documentOf(`<pre>one${end}two</pre>`))).toBe("one\ntwo");
  });

  test("a Markdown table may have spaces at the ends of its lines", () => {
    expect(markdownText("| a | b |  \n|---|:-:|  \n| c | d |  \n")).toBe("a b\nc d");
  });

  test("what cannot be a page is dropped with the cause", () => {
    const html = page("A", "text");
    const site = folderOf({
      "a.html": html,
      ".env": html,
      "packed.html": gzipSync(html),
      "wide.html": Buffer.from(html, "utf16le"),
    });
    symlinkSync("loop.html", join(site, "loop.html"));
    symlinkSync(".env", join(site, "env.html"));
    symlinkSync(".", join(site, "self"));
    execFileSync("mkfifo", [join(site, "pipe.html")]);
    const { documents, dropped } = readPages(site, {});
    expect(documents.map(({ id }) => id)).toEqual(["a.html"]);
    expect(Object.fromEntries(dropped.map(({ id, reason }) => [id, reason]))).toEqual({
      "env.html": "link to a hidden file",
      "loop.html": "broken link",
      "packed.html": expect.stringContaining("binary"),
      "pipe.html": "not a file",
      "self/": "link to a folder",
      "wide.html": expect.stringContaining("UTF-16"),
    });
  });

  test.runIf(process.platform === "linux")("so is a name that is not UTF-8", () => {
    const site = folderOf();
    writeFileSync(Buffer.concat([Buffer.from(site), Buffer.from("/café.html", "latin1")]), "text");
    mkdirSync(Buffer.concat([Buffer.from(site), Buffer.from("/thé", "latin1")]));
    try {
      expect(readPages(site, {}).dropped.map(({ reason }) => reason)).toEqual(
        Array(2).fill("name is not UTF-8"),
      );
    } finally {
      // Node cannot remove them by the names that it lists.
      execFileSync("rm", ["-r", site]);
    }
  });
});

describe("limits", () => {
  test("a page that is too large, or too deeply marked, is refused by name", () => {
    const site = folderOf({ "huge.html": "" });
    truncateSync(join(site, "huge.html"), 50_000_001);
    expect(() => readPages(site, {})).toThrow(/huge.html.*larger than 50 MB/);
    const marked = (depth) => ({ "deep.html": "<div data-inkling-meta=a>text".repeat(depth) });
    expect(siteOf(marked(32)).documents).toHaveLength(1);
    expect(() => siteOf(marked(33))).toThrow(/deep.html.*more than 32 deep/);
  });

  test("a giant token is not stored as a term, and its neighbours are found", async () => {
    const token = "a1".repeat(6000);
    const site = folderOf({ "a.html": page("A", `${token} lanterns`) });
    await inkling("index", site, "--keyword-only", "--language", "fi");
    expect(idsOf(await search(site, "lanterns"))).toEqual(["a.html"]);
    expect(storedText(site)).not.toContain(`"${token.slice(0, 2000)}`);
  });

  // Each of these takes the parser minutes if it is read in one piece.
  test.each([
    ["", "[]("],
    ["", "a* "],
    ["", " "],
    ['[a]: b "', "a\n"],
  ])("Markdown of %j and half a megabyte of %j is read", (start, unit) => {
    const text = `${start}first${unit.repeat(500_000 / unit.length)} last`;
    expect(markdownText(text)).toMatch(/first.*last$/s);
  });

  test("a long paragraph is cut between lines, so that its links stay links", () => {
    expect(markdownText("[shown](hidden) *word*\n".repeat(1000))).toMatch(/^(shown|word|\s)+$/);
    expect(markdownText(`${"*".repeat(30_000)}word${"*".repeat(30_000)}`)).toContain("word");
  });
});

describe("the bundle's folder", () => {
  const index = (site, ...options) => run(["index", site, "--keyword-only", "--language", "fi", ...options]);

  test("a file that is only named like a blob is kept", async () => {
    const theirs = "inkling/data/0123456789abcdef/0.bin";
    const site = folderOf({ "a.html": page("A", "text"), [theirs]: "mine" });
    expect((await index(site)).code).toBe(0);
    expect(readFileSync(join(site, theirs), "utf8")).toBe("mine");
  });

  test("nothing is written through a link inside it", async () => {
    const [site, outside] = [folderOf({ "a.html": page("A", "text"), "inkling/notes.txt": "" }), folderOf()];
    symlinkSync(outside, join(site, "inkling/data"));
    expect((await index(site)).stderr).toMatch(/data is a symbolic link/);
    expect(contentsOf(outside)).toEqual({});
  });

  test("a manifest that names files elsewhere does not get them published", async () => {
    const asset = { folder: "../private", parts: 1, bytes: 1 };
    const models = { embedder: { card: asset, weights: asset, graphs: { wasm: asset } } };
    const site = folderOf({
      "a.html": page("A", "text"),
      "inkling/inkling.json": JSON.stringify({ inkling: 1, indexes: [], models }),
    });
    const parent = folderOf({ "private/0.bin": "secret" });
    expect((await index(site, "--cache", join(parent, "cache"))).code).toBe(0);
    expect(Object.keys(contentsOf(site)).join()).not.toContain("private");
  });

  test("what is left out is nowhere in it: not as text, term, spelling, link, breadcrumb or detail", async () => {
    const secret = page(
      "Zeppelin",
      '<p data-inkling-filter="tag" data-inkling-meta="note">zeppelin <a href="/a.html">zeppelin</a>',
    );
    const hidden = (
      attribute,
    ) => `<div ${attribute}><h2 id="zeppelin">zeppelin</h2><a href="/guide/b.html">zeppelin</a>
      <img src="zeppelin.png" alt="zeppelin" data-inkling-index-attrs="alt"><ol class="breadcrumb"><li><a href="/">zeppelin</a></ol>
      <p data-inkling-filter="tag" data-inkling-sort="rank" data-inkling-meta="title">zeppelin</p></div>`;
    const site = folderOf({
      "a.html": page(
        "A",
        `lanterns ${hidden('data-inkling-ignore="all"')}${hidden('class="private"')}<!-- zeppelin -->`,
      ),
      "guide/index.html": secret.replace("<title>", '<meta name="robots" content="noindex"><title>'),
      "guide/b.html": page(
        "B",
        "oil<script>zeppelin</script><template>zeppelin</template>",
        '<link rel="up" href="../zeppelin.html">',
      ),
      "zeppelin.html": secret,
      ".zeppelin/c.html": secret,
    });
    await index(site, "--skip", ".private", "--exclude", "zeppelin.html");
    expect(storedText(site)).toContain("lanterns");
    expect(storedText(site)).not.toMatch(/zeppel/i);
  });
});

describe("on arbitrary bytes", () => {
  const anyBytes = fc.uint8Array({ size: "medium" });
  /** A real file with a few bytes changed gets further into a decoder than noise does. */
  const damaged = (original) =>
    fc
      .tuple(
        fc.array(fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('019-"[]{},\n\0\xff', "latin1"))), {
          minLength: 1,
          maxLength: 3,
        }),
        fc.option(fc.nat(), { freq: 2 }),
      )
      .map(([changes, length]) => {
        const bytes = new Uint8Array(original);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        return length === null ? bytes : bytes.slice(0, length % bytes.length);
      });
  const soupOf = (pieces) =>
    fc
      .array(
        fc.oneof(
          fc.constantFrom(...pieces).map((piece) => Buffer.from(piece)),
          fc.uint8Array({ maxLength: 2 }),
        ),
        { size: "medium" },
      )
      .map((parts) => Buffer.concat(parts));

  test("a blob unpacks to what was packed, or is called corrupt", () => {
    const content = "lanterns and oil ".repeat(9);
    return holds(
      fc.asyncProperty(fc.oneof(anyBytes, damaged(gzipSync(content))), async (bytes) => {
        const outcome = await unpack(bytes, "blob").then(
          (read) => Buffer.from(read).toString(),
          ({ code }) => code,
        );
        expect([content, "blob-corrupt"]).toContain(outcome);
      }),
    );
  });

  test("a dictionary gives no more than its shard holds, or fails", () => {
    const list = new BlobList();
    const info = writeDictionary(
      new Map(["lamp", "lantern", "oil"].map((key) => [key, Buffer.from(key)])),
      list,
    );
    return holds(
      fc.asyncProperty(fc.oneof(anyBytes, damaged(list.blobs[0])), async (bytes) => {
        const entries = await new Dictionary(info, async () => bytes).startingWith("l").catch(() => []);
        for (const [, value] of entries) expect(value.length).toBeLessThanOrEqual(bytes.length);
      }),
    );
  });

  test("a manifest is read or refused by name, and a search over a damaged one or a damaged blob ends", async () => {
    const site = folderOf(HELP_PAGES);
    await inkling("index", site, "--keyword-only", "--language", "fi");
    const manifest = join(site, "inkling/inkling.json");
    holds(
      fc.property(fc.oneof(anyBytes, damaged(readFileSync(manifest))), (bytes) => {
        try {
          return Array.isArray(parseManifest(Buffer.from(bytes).toString(), "it").indexes);
        } catch (error) {
          return error instanceof InklingError;
        }
      }),
    );

    const [[folder, [count]]] = Object.entries(manifestOf(site).folders);
    const blobs = Array.from({ length: count }, (_, at) => join(site, `inkling/${folder}/${at}.bin`));
    const damage = fc.oneof(
      fc.tuple(fc.constant(manifest), damaged(readFileSync(manifest))),
      ...blobs.map((path) =>
        fc.tuple(
          fc.constant(path),
          damaged(gunzipSync(readFileSync(path))).map((bytes) => gzipSync(bytes)),
        ),
      ),
    );
    const outcomes = new Set();
    await holds(
      fc.asyncProperty(damage, async ([path, bytes]) => {
        const whole = readFileSync(path);
        writeFileSync(path, bytes);
        const hits = await openSiteFolder(site)
          .then((opened) => opened.search('"nightly job" pasword err').finally(() => opened.close()))
          .then(
            ({ hits }) => hits,
            () => undefined,
          );
        writeFileSync(path, whole);
        outcomes.add(hits ? "answered" : "failed");
        expect(hits?.length ?? 0).toBeLessThanOrEqual(10);
      }),
    );
    expect([...outcomes].sort()).toEqual(["answered", "failed"]);
  });

  test("a checkpoint gives no more than it holds, or fails", () => {
    const header = Buffer.from(JSON.stringify({ w: { dtype: "F32", shape: [2, 2], data_offsets: [0, 16] } }));
    const file = Buffer.concat([Buffer.from([header.length, 0, 0, 0, 0, 0, 0, 0]), header, Buffer.alloc(16)]);
    expect(readSafetensors(new Uint8Array(file))("w").values).toHaveLength(4);
    return holds(
      fc.asyncProperty(fc.oneof(anyBytes, damaged(file)), async (bytes) => {
        const read = async () => readSafetensors(bytes)("w").values.byteLength;
        expect(await read().catch(() => 0)).toBeLessThanOrEqual(bytes.length);
      }),
      1000,
    );
  });

  test("a page is indexed or dropped", () => {
    const pieces =
      `<meta charset=utf-16>|<meta charset=shift_jis>|<meta charset=replacement>|<h1>|<h2 id=|</h2>|<dl><dt id=a>|<a href=#|<a href=//[|
      >|"|<!--|<![CDATA[|&#x|d800;|<base href=|<img src=|%|<p data-inkling-title id=a| data-inkling-meta=a[| data-inkling-weight=| data-inkling-body|<main>|
      <ol class=breadcrumb><li>|<script type=application/ld+json>|{"@type":"BreadcrumbList"}|</script>|<html lang=|<svg>|<pre>|word|\ufeff`.split(
        "|",
      );
    const site = folderOf();
    holds(
      fc.property(fc.oneof(anyBytes, soupOf(pieces), soupOf(pieces)), (bytes) => {
        const { documents, dropped } = readPages(folderOf({ "a.html": bytes }, site), {});
        expect(documents.length + dropped.length).toBe(1);
      }),
      600,
    );
  });

  test("Markdown is read, or said not to be text", () => {
    const pieces = [
      "---\n",
      "a: ",
      "\n",
      "\r",
      "# ",
      "> ",
      "- ",
      "    ",
      "```",
      "`",
      "*",
      "_",
      "~~",
      "[",
      "![",
      "](",
      ")",
      "]: ",
      "<",
      "<div>",
      "|a|\n|-| \n",
      "&#",
      "\\",
      "word",
    ];
    holds(
      fc.property(fc.oneof(anyBytes, soupOf(pieces), soupOf(pieces)), (bytes) => {
        expect(typeof markdownText(Buffer.from(bytes).toString())).toBe("string");
        const read = () => readMarkup("a.md", bytes).title;
        if (bytes.includes(0)) expect(read).toThrow(/not text/);
        else expect(read()).not.toBe("");
      }),
      400,
    );
  });
});
