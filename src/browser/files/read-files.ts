import { messageOf } from "../../core/errors.ts";
import { isHidden, kindOf } from "../../core/files/kinds.ts";
import type { NamedFile } from "./gather.ts";

/** Also bounds what a small archive can unpack to. */
const MAX_FILE_BYTES = 200_000_000;

export type ReadFile =
  /** `html` is not sanitised. A PDF's has a section for each page. */
  | { kind: "document"; path: string; file: Blob; title: string; html: string }
  | { kind: "image"; path: string; file: Blob }
  | { kind: "failure"; path: string; cause: string };

/** Reads HTML, Markdown, text and PDF, also from zip archives. One that fails does not stop the others. */
export async function* readFiles(files: readonly NamedFile[]): AsyncGenerator<ReadFile> {
  for (const file of files) {
    const unpacked = kindOf(file.path) === "zip" ? await filesIn(file).catch(messageOf) : [file];
    if (typeof unpacked === "string")
      yield { kind: "failure", path: file.path, cause: `It is not a readable zip archive: ${unpacked}.` };
    else {
      for (const each of unpacked)
        yield readFile(each).catch(
          (error): ReadFile => ({ kind: "failure", path: each.path, cause: messageOf(error) }),
        );
    }
  }
}

/** An archive becomes a folder of its name. */
async function filesIn({ path, read }: NamedFile): Promise<NamedFile[]> {
  const { unzip } = await import("./zip.ts");
  const files = (await unzip(await read())).filter((file) => !isHidden(file.path));
  if (files.length === 0) throw new Error("it holds no files");
  return files.map((file) => ({ ...file, path: `${path.slice(0, -".zip".length)}/${file.path}` }));
}

async function readFile({ path, bytes, read }: NamedFile): Promise<ReadFile> {
  if (bytes > MAX_FILE_BYTES) throw new Error(`It is larger than ${MAX_FILE_BYTES / 1e6} MB.`);
  const kind = kindOf(path);
  if (kind === "zip") throw new Error("It is an archive inside an archive. Unpack it first.");
  if (kind === "other") throw new Error("It is not HTML, Markdown, text or PDF.");
  const file = await read();
  if (file.size === 0) throw new Error("It is empty.");
  if (kind === "image") return { kind, path, file };
  const { title, html } =
    kind === "pdf"
      ? await (await import("./pdf.ts")).pdfText(path, file)
      : (await import("../../core/files/markup.ts")).readMarkup(
          path,
          new Uint8Array(await file.arrayBuffer()),
        );
  if (!/<img|(^|>)\s*[^<\s]/.test(html)) throw new Error("It has no text.");
  return { kind: "document", path, file, title, html };
}
