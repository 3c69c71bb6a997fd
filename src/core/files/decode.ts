import { labelToName, legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { attempt } from "../util/attempt.ts";

/** By the byte order mark, else by what HTML declares, else as UTF-8 if it is that and as Windows-1252 if not. */
export function decodeText(bytes: Uint8Array, { isHtml = false, isUtf8 = isValidUtf8 } = {}): string {
  const defaultEncoding = isUtf8(bytes) ? "UTF-8" : (isHtml && declaredAnywhere(bytes)) || "windows-1252";
  return legacyHookDecode(bytes, isHtml ? sniffEncoding(bytes, { defaultEncoding }) : defaultEncoding);
}

/** Browsers start again for a declaration past the first kilobyte, which is all that the standard's sniffing reads. */
function declaredAnywhere(bytes: Uint8Array): string | null {
  const declaration = /<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w:.-]+)/i;
  return labelToName(declaration.exec(legacyHookDecode(bytes, "windows-1252"))?.[1] ?? "");
}

function isValidUtf8(bytes: Uint8Array): boolean {
  return attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes)) !== undefined;
}
