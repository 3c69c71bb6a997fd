import type { Document } from "../../../core/documents/document.ts";
import { hashOf } from "../../../core/util/hash.ts";

/** Gives a resemblance to within about 0.03, and exactly for a page with few words. */
const BINS = 256;

const sketches = new WeakMap<Document["sections"], Uint32Array>();

/** The share of their words that two pages have in common, from 0 to 1, by one-permutation MinHash. */
export function resemblance(a: Pick<Document, "sections">, b: Pick<Document, "sections">): number {
  const [first, second] = [sketchOf(a.sections), sketchOf(b.sections)];
  let [same, used] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) {
    if (first[bin] || second[bin]) used++;
    if (first[bin] && first[bin] === second[bin]) same++;
  }
  return used ? same / used : 1;
}

function sketchOf(sections: Document["sections"]): Uint32Array {
  let sketch = sketches.get(sections);
  if (sketch) return sketch;
  sketch = new Uint32Array(BINS);
  for (const { headings, text } of sections) {
    for (const word of `${headings.at(-1) ?? ""} ${text}`.split(/\s/)) {
      if (!word) continue;
      const hash = Math.imul(hashOf(word), 0x9e3779b1) >>> 0;
      const bin = hash >>> 24;
      if (hash > sketch[bin]!) sketch[bin] = hash;
    }
  }
  sketches.set(sections, sketch);
  return sketch;
}
