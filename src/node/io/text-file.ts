import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { InklingError } from "../../core/errors.ts";

/** For text that does not declare its own. */
function likelyEncoding(bytes: Uint8Array): string {
  return isUtf8(bytes) ? "UTF-8" : "windows-1252";
}

export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new InklingError("bad-input", `${path} ${stats ? "is a folder, not a file" : "does not exist"}.`);
  const bytes = readFileSync(path);
  return legacyHookDecode(bytes, likelyEncoding(bytes));
}

export function readHtml(path: string): string {
  const bytes = readFileSync(path);
  return legacyHookDecode(bytes, sniffEncoding(bytes, { defaultEncoding: likelyEncoding(bytes) }));
}
