import { getDocumentProxy } from "unpdf";
import { expect, test } from "vitest";
import { readMarkup } from "../../../src/core/files/markup.ts";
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
trailer <</Root 1 0 R>>`;
  const { html } = await readPdf("a.pdf", getDocumentProxy(new TextEncoder().encode(pdf), { verbosity: 0 }));
  expect(html).toContain('<h2 id="page=1">p. iv</h2><p>Preface</p>');
});
