import { Addresses, decodePath } from "../../../core/documents/addresses.ts";
import type { Chunk } from "../../../core/documents/chunks.ts";
import type { Document } from "../../../core/documents/document.ts";
import { getOrAdd } from "../../../core/util/maps.ts";

/** More links than this say nothing new about a chunk. */
const MAX_LINKS = 40;

/** How much a page's keyword weights rise with the logarithm of the number of pages that link to it. */
const LINK_PRIOR = 0.05;

/**
 * Gives chunks what the rest of the site says of them: the words that should find them though they are not theirs,
 * which are details and the text of links, and a little more weight the more pages link to theirs.
 */
export function addAnchorText(documents: readonly Document[], pages: readonly { chunks: Chunk[] }[]): void {
  const texts = new Map<Chunk, Set<string>>();
  const add = (chunk: Chunk, text: string) => {
    const all = getOrAdd(texts, chunk, () => new Set());
    if (all.size < MAX_LINKS) all.add(text);
  };
  const byPath = new Map<string, Map<string, Chunk>>();
  for (const [at, { id, url, links, details = {} }] of documents.entries()) {
    const { chunks } = pages[at]!;
    const byAnchor = new Map(chunks.toReversed().map((chunk) => [chunk.anchor, chunk])).set("", chunks[0]!);
    // A record, which has no links, is known by its address. Its id need not be a path.
    const path = links ? id : decodePath(url.replace(/\/?([?#].*)?$/s, ""));
    if (!byPath.has(path)) byPath.set(path, byAnchor);
    for (const [key, value] of Object.entries(details)) if (!key.startsWith("image")) add(chunks[0]!, value);
  }
  const addresses = new Addresses(byPath.keys());
  const linkers = new Map<Chunk["page"], Set<number>>();
  for (const [at, { id, links = [] }] of documents.entries()) {
    for (const { href, text } of links) {
      const target = href.startsWith("#") ? undefined : addresses.target(href, { id });
      if (!target || "url" in target || target.isGuess) continue;
      const anchors = byPath.get(target.path)!;
      const { page } = anchors.get("")!;
      if (page === pages[at]!.chunks[0]!.page) continue;
      getOrAdd(linkers, page, () => new Set()).add(at);
      if (anchors.has(target.anchor)) add(anchors.get(target.anchor)!, text);
    }
  }
  for (const [chunk, all] of texts) chunk.anchorText = [...all].join("\n");
  for (const chunk of pages.flatMap(({ chunks }) => chunks))
    chunk.linkPrior = 1 + LINK_PRIOR * Math.log1p(linkers.get(chunk.page)?.size ?? 0);
}
