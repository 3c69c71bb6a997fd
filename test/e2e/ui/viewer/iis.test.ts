import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { filesIn } from "../../../../src/node/viewer/staging.ts";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf, inkling } from "../../../support/cli.ts";
import { iis, isServedByIis } from "../../../support/iis.ts";
import { page } from "../../../support/sites.ts";
import { find, hostOf, install, tabOf, viewerOf } from "../../../support/viewer.ts";

const stream = (entries, data) => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
/** No real picture: pdf.js fetches the decoder before it finds that out. */
const image = (filter) =>
  stream(
    `/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 1 /Filter [/ASCIIHexDecode /${filter}]`,
    "00>",
  );

/** Needs each kind of pdf.js's data. It says 日本語 in Shift JIS, in fonts that it does not hold. */
const PDF = `%PDF-1.5\n${[
  "<< /Type /Catalog /Pages 2 0 R >>",
  "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
  `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents 4 0 R /Resources << /Font << /J 5 0 R /S 7 0 R >>
    /XObject << /A 8 0 R /B 9 0 R >> /ColorSpace << /C [/ICCBased 10 0 R] >> >> >>`,
  stream("", "/A Do /B Do /C cs 0 sc BT /J 24 Tf 20 150 Td <93FA967B8CEA> Tj /S 24 Tf 0 -90 Td (abg) Tj ET"),
  "<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [6 0 R] >>",
  `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /FontDescriptor << /FontName /HeiseiMin-W3 /Flags 6 >>
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>`,
  "<< /Type /Font /Subtype /Type1 /BaseFont /Symbol >>",
  image("JPXDecode"),
  image("JBIG2Decode"),
  stream("/N 1", "0"),
]
  .map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`)
  .join("")}trailer\n<< /Root 1 0 R >>\n%%EOF`;

const browser = await launchChromium(NO_OTHER_HOSTS);
afterAll(() => browser.close());

test("from IIS, a PDF that needs character maps, fonts and decoders is read, and its set installs", async () => {
  const host = await hostOf(await viewerOf({ Forms: { "form.pdf": PDF } }));
  const refused = [];
  host.intercept = iis(refused);
  const tab = await tabOf(browser, `${host.url}docs/#page=forms/form.pdf`);
  await tab.locator(".pdf-page").getByText("日本語").waitFor();
  for (const name of ["90ms-RKSJ-H", "FoxitSymbol", "jbig2", "openjpeg", "qcms"])
    await expect.poll(() => host.requests.join(), { timeout: 60_000 }).toContain(name);
  expect(refused).toEqual([]);

  await tab.getByRole("link", { name: "Library", exact: true }).click();
  await install(tab, "Forms");
  expect(refused).toEqual([]);
  host.stop();
  await tab.reload();
  expect(await find(tab, "日本語")).toHaveLength(1);
  await tab.keyboard.press("Enter");
  await tab.locator(".pdf-page").getByText("日本語").waitFor();
});

test("IIS serves every file of a site's bundle, with its models, and of the file readers", async () => {
  const site = folderOf({ "index.html": page("Lamps", "<p>Paper lanterns.</p>") });
  await inkling("index", site);
  for (const folder of [join(site, "inkling"), "dist/files"]) {
    const paths = [...filesIn(folder).keys()];
    expect(paths.length).toBeGreaterThan(10);
    expect(paths.filter((path) => !isServedByIis(path))).toEqual([]);
  }
});
