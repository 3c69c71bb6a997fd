import type { Chunk } from "../documents/chunks.ts";

/** The address of a chunk's section. */
export function linkTo({ page, anchor }: Chunk): string {
  if (!anchor) return page.url;
  // A lone surrogate would make the encoder throw. A PDF's `page=3` needs its `=` as it is.
  const fragment = encodeURIComponent(anchor.replace(/\p{Cs}/gu, "\ufffd")).replaceAll("%3D", "=");
  return `${page.url.replace(/#.*/s, "")}#${fragment}`;
}
