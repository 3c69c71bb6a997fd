/** Copies pdf.js's worker and data into the build, under names that every host serves. */
import { readdirSync } from "node:fs";
import { cp, readFile, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";

const PACKAGE = "node_modules/pdfjs-dist";

const DATA = [
  ...readdirSync(join(PACKAGE, "cmaps")).map((name) => `cmaps/${name}`),
  ...["FoxitSymbol.pfb", "FoxitDingbats.pfb", "LICENSE_FOXIT"].map((name) => `standard_fonts/${name}`),
  ...["jbig2.wasm", "openjpeg.wasm", "qcms_bg.wasm"].map((name) => `wasm/${name}`),
  ...["JBIG2", "OPENJPEG", "QCMS"].map((name) => `wasm/LICENSE_${name}`),
];

/** What is added to each extension that IIS refuses by default. */
const SUFFIXES: Record<string, string> = { "": ".txt", ".bcmap": ".bin", ".wasm": ".bin" };

export async function copyPdfData(folder: string): Promise<void> {
  for (const path of DATA)
    await cp(join(PACKAGE, path), join(folder, path + (SUFFIXES[extname(path)] ?? "")));
  // The worker names the files itself. pdf.js's own way to rename them, `BinaryDataFactory`, turns colour profiles off.
  const worker = await readFile(join(PACKAGE, "legacy/build/pdf.worker.min.mjs"), "utf8");
  const renamed = worker.replace(/\.(bcmap|wasm)(?=["`])/g, (extension) => extension + SUFFIXES[extension]);
  await writeFile(join(folder, "pdf-worker.js"), renamed);
}
