import type { Chunk } from "../../../core/documents/chunks.ts";
import type { Document } from "../../../core/documents/document.ts";
import { getOrAdd } from "../../../core/util/maps.ts";

/** More links than this say nothing new about a chunk. */
const MAX_LINKS = 40;

/** How much a page's keyword weights rise with the logarithm of the number of pages that link to it. */
const LINK_PRIOR = 0.05;

/**
 * Gives chunks what the rest of the site says of them: the words that should find them though they are not theirs,
 * which are details, descriptions and the text of links, and a little more weight the more pages link to theirs.
 */
export function addAnchorText(documents: readonly Document[], pages: readonly { chunks: Chunk[] }[]): void {
  const texts = new Map<Chunk, Set<string>>();
  const add = (chunk: Chunk, text: string) => {
    const all = getOrAdd(texts, chunk, () => new Set());
    if (all.size < MAX_LINKS) all.add(text);
  };
  const byId = new Map<string, Map<string, Chunk>>();
  for (const [at, { id, details = {} }] of documents.entries()) {
    const { chunks } = pages[at]!;
    byId.set(id, new Map(chunks.toReversed().map((chunk) => [chunk.anchor, chunk])).set("", chunks[0]!));
    for (const [key, value] of Object.entries(details)) if (!key.startsWith("image")) add(chunks[0]!, value);
    for (const chunk of chunks) if (chunk.unseenText) add(chunk, chunk.unseenText);
  }
  const linkers = new Map<Chunk["page"], Set<number>>();
  for (const [at, { links = [] }] of documents.entries()) {
    for (const { id, anchor, text } of links) {
      const anchors = byId.get(id);
      if (!anchors) continue;
      getOrAdd(linkers, anchors.get("")!.page, () => new Set()).add(at);
      if (anchors.has(anchor)) add(anchors.get(anchor)!, text);
    }
  }
  for (const [chunk, all] of texts) chunk.anchorText = [...all].join("\n");
  for (const chunk of pages.flatMap(({ chunks }) => chunks))
    chunk.linkPrior = 1 + LINK_PRIOR * Math.log1p(linkers.get(chunk.page)?.size ?? 0);
}
