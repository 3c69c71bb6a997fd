import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { badInput } from "../../core/errors.ts";
import { decodeText } from "../../core/files/decode.ts";

export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw badInput(`${path} ${stats ? "is a folder, not a file" : "does not exist"}.`);
  return decodeText(readFileSync(path), { isUtf8 });
}

export function readHtml(path: string): string {
  return decodeText(readFileSync(path), { isHtml: true, isUtf8 });
}
