import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tracedChunks } from "../../../../src/core/documents/read-text.ts";
import { readMarkup } from "../../../../src/core/files/markup.ts";
import { BlobList, unpack } from "../../../../src/core/format/blobs.ts";
import { Dictionary, writeDictionary } from "../../../../src/core/format/dictionary.ts";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { readSafetensors } from "../../../../src/node/models/convert/safetensors.ts";
import { folderOf } from "../../../support/cli.ts";
import { allText, documentOf, siteOf } from "../../../support/marked-sites.ts";
import { holds } from "../../../support/property.ts";
import { page } from "../../../support/sites.ts";

const markdownText = (text) =>
  tracedChunks({ id: "a", text, format: "markdown" })
    .map((chunk) => chunk.text)
    .join(" ");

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
