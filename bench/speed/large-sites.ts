/** Sites that would take too long to embed, and one ten times the Linux manual. */
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapeText } from "entities";
import { chunksOf, passageOf } from "../../src/core/documents/chunks.ts";
import type { Document } from "../../src/core/documents/document.ts";
import { hashOf } from "../../src/core/util/hash.ts";
import { toInt8 } from "../../src/core/vectors/vectors.ts";
import { cacheFolder } from "../../src/node/indexer/bundle/write-bundle.ts";
import { terminal } from "../../src/node/io/terminal.ts";
import { BuildEmbedder } from "../../src/node/models/embedder.ts";
import { ModelCache } from "../../src/node/models/model-cache.ts";
import { DEFAULT_MODELS } from "../../src/node/models/model-source.ts";
import { VectorCache } from "../../src/node/models/vector-cache.ts";

/** A cache of its own for the site, in which each chunk's vector is its words' hashes, so that like texts are near. */
export async function madeUpCache(site: string, documents: readonly Document[]): Promise<string> {
  const folder = `${site}-cache`;
  if (existsSync(folder)) return folder;
  cpSync(cacheFolder({}), folder, { recursive: true });
  const models = new ModelCache(folder, terminal);
  const { cache, dimensions, pool } = await BuildEmbedder.open(
    await models.prepare(DEFAULT_MODELS.english, "embedder"),
    models,
    terminal,
  );
  pool.close();
  for (const document of documents) {
    for (const passage of chunksOf(document).map(passageOf)) {
      const vector = new Float32Array(dimensions);
      for (const hash of Array.from(new Set(passage.toLowerCase().match(/[a-z]{4,}/g)), hashOf))
        vector[hash % dimensions]! += hash & 0x10000 ? 1 : -1;
      cache.put(VectorCache.keyOf(passage), toInt8(vector));
    }
  }
  return folder;
}

/** Copy after copy of the pages. Each has identifiers of its own, so that the vocabulary grows too. */
export function multiplied(documents: readonly Document[], pageCount: number): string {
  const site = `.cache/bench/pages-${pageCount}`;
  if (existsSync(site)) return site;
  mkdirSync(site, { recursive: true });
  for (let page = 0; page < pageCount; page++) {
    const { title, sections } = documents[page % documents.length]!;
    const copy = Math.floor(page / documents.length);
    const own = (text: string) =>
      escapeText(text.replace(/\b[a-z]{2,3}_\w+/g, (name) => (copy ? name + copy : name)));
    const body = sections.map(
      ({ headings, text }, at) => `<h2 id="s${at}">${own(headings.at(-1) ?? "")}</h2><pre>${own(text)}</pre>`,
    );
    writeFileSync(
      join(site, `p${page}.html`),
      `<!doctype html><html lang="en"><meta charset="utf-8"><main><h1>${own(title)} ${copy}</h1>${body.join("")}</main>`,
    );
  }
  return site;
}
