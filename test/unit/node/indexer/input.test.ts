import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { folderOf } from "../../../support/cli.ts";
import { allText, documentOf, siteOf } from "../../../support/marked-sites.ts";
import { anyBytes, holds, soupOf } from "../../../support/property.ts";
import { page } from "../../../support/sites.ts";

describe("files as people save them", () => {
  test.each(["\n", "\r\n", "\r"])("preformatted lines may end in %j", (end) => {
    expect(allText(documentOf(`<pre>one${end}two</pre>`))).toBe("one\ntwo");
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
});

describe("on arbitrary bytes", () => {
  test("a page is indexed or dropped", () => {
    const pieces =
      `<meta charset=utf-16>|<meta charset=shift_jis>|<meta charset=replacement>|<h1>|<h2 id=|</h2>|<dl><dt id=a>|<a href=#|<a href=//[|
      >|"|<!--|<![CDATA[|&#x|d800;|<base href=|<img src=|%|<p data-inkling-title id=a| data-inkling-meta=a[| data-inkling-weight=| data-inkling-body|<main>|
      <ol class=breadcrumb><li>|<script type=application/ld+json>|{"@type":"BreadcrumbList"}|</script>|<html lang=|<svg>|<pre>|word|\ufeff`.split(
        "|",
      );
    const site = folderOf();
    const outcomes = new Set();
    holds(
      fc.property(fc.oneof(anyBytes, soupOf(pieces), soupOf(pieces)), (bytes) => {
        const { documents, dropped } = readPages(folderOf({ "a.html": bytes }, site), {});
        expect(documents.length + dropped.length).toBe(1);
        outcomes.add(documents.length > 0 ? "indexed" : "dropped");
      }),
      600,
    );
    expect([...outcomes].sort()).toEqual(["dropped", "indexed"]);
  });
});
