import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js";
import { getDocumentProxy } from "unpdf";
import { expect, test } from "vitest";
import { unzip } from "../../../src/browser/files/zip.ts";
import { readMarkup } from "../../../src/core/files/markup.ts";
import { textOfItems } from "../../../src/core/files/pdf-lines.ts";
import { readPdf } from "../../../src/core/files/pdf-text.ts";

test("Markdown reads the same however an editor saved it", () => {
  const text = '---\ntitle: "Café"\n---\n\n## Crème brûlée\n';
  const savings = [
    Buffer.from(text),
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
    Buffer.from(text.replaceAll('"', " ")),
    Buffer.from(text.replaceAll("---", "+++").replace(":", " =")),
  ];
  for (const bytes of savings) {
    expect(readMarkup("a.md", bytes)).toMatchObject({
      title: "Café",
      html: expect.stringContaining('<h1>Café</h1><h2 id="crème-brûlée">Crème brûlée</h2>'),
    });
  }
});

test("Markdown that overflows its parser is refused with the cause", () => {
  expect(() => readMarkup("a.md", Buffer.from(">".repeat(60_000)))).toThrow("Its Markdown nests too deep.");
});

test("a PDF's sections are named by the numbers printed on its pages", async () => {
  const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/PageLabels<</Nums[0<</S/r/St 4>>]>>>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 36>> stream
BT /F 12 Tf 20 100 Td (Preface) Tj ET
endstream endobj
trailer <</Root 1 0 R/Info<</Title(Microsoft Word - a.doc)>>>>`;
  const { html, title } = await readPdf(
    "a.pdf",
    getDocumentProxy(new TextEncoder().encode(pdf), { verbosity: 0 }),
  );
  expect(html).toContain('<h2 id="page=1">p. iv</h2><p>Preface</p>');
  expect(title).toBe("a.pdf");
});

test("a reader's own HTML keeps all that can be seen, and a site's page loses its frame", () => {
  const parts = [
    "header",
    "nav",
    "aside",
    "footer",
    "div class=related",
    "button",
    "textarea",
    "div role=banner",
  ];
  const html = parts.map((tag, at) => `<${tag}>w${at}</${tag.split(" ")[0]}>`).join("");
  const wordsOf = (page, options) => readMarkup("a.html", Buffer.from(page), options).html.match(/w\d/g);
  expect(wordsOf(`${html}<main>w8</main>`)).toEqual([...parts.keys(), 8].map((at) => `w${at}`));
  expect(wordsOf(`${html}<main>w8</main>`, { hasFrame: true })).toEqual(["w8"]);
});

test("a page of 200,000 comments is read", () => {
  expect(readMarkup("a.html", Buffer.from(`<p>a${"<!---->".repeat(200_000)}b</p>`)).html).toBe("<p>ab</p>");
});

test.each([
  ["Arabic in its joined forms", ["م", "ﻼ", "ﺳ", " ", "ﺎ", "ﺒ", "ﺣ", "ﺮ", "ﻣ"], "مرحبا سلام"],
  [
    "Hebrew around a name and a number",
    ["טוב", " ", "Git", " ", "2", ".", "5", " ", "ם", "ו", "ל", "ש"],
    "שלום Git 2.5 טוב",
  ],
  ["Hebrew within English", ["We all say", " ", "בוט", " ", "רקוב", " ", "here"], "We all say רקוב בוט here"],
])("a PDF's line of %s, drawn from the left, is read in order", (_, drawn, text) => {
  const items = drawn.map((str, x) => ({
    str,
    dir: /[\u0590-\ufeff]/.test(str) ? "rtl" : "ltr",
    transform: [1, 0, 0, 1, x, 0],
  }));
  expect(textOfItems(items)).toBe(text);
});

test("a zip's folders are not files, though they end in a backslash", async () => {
  const writer = new ZipWriter(new BlobWriter());
  await writer.add("docs\\", new TextReader(""));
  await writer.add("docs\\a.txt", new TextReader("text"));
  expect((await unzip(await writer.close())).map(({ path }) => path)).toEqual(["docs/a.txt"]);
});
