import type { Chunk } from "../documents/chunks.ts";

/** The address of a chunk's section. */
export function linkTo({ page, anchor }: Chunk): string {
  // A lone surrogate would make the encoder throw.
  return anchor
    ? `${page.url.replace(/#.*/s, "")}#${encodeURIComponent(anchor.replace(/\p{Cs}/gu, "\ufffd"))}`
    : page.url;
}
