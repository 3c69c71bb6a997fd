/** Which name in a line an id spells, or the links to that id give. */
import { NAME, stepsOfName } from "../../../core/keyword/names.ts";
import type { Citation } from "./citations.ts";
import { lettersOf } from "./draft.ts";

const NAMES = new RegExp(NAME, "gu");
/** No word of prose looks like this. */
export const CODE_NAME = /_|::|^[-$@]|^\p{Ll}{2,}\p{Lu}\p{Ll}/u;
/** Some do: "JavaScript", "Node.js". */
export const MAYBE_CODE_NAME = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\p{L}\.\p{L}/u;

/** A name, and what stands around it in its line. */
export interface Mention {
  written: string;
  /** Without its qualifiers. */
  name: string;
  before: string;
  after: string;
}

export function mentionsIn(label: string): Mention[] {
  return Array.from(label.matchAll(NAMES), ({ 0: written, index }) => ({
    written,
    name: stepsOfName(written).at(-1)!,
    before: label.slice(0, index),
    after: label.slice(index + written.length),
  }));
}

/** Whether an id is made of a whole heading, as any heading's may be. */
export function isSlugOf(id: string, label: string): boolean {
  const [own, whole] = [id, label].map((text) => lettersOf(text).replace(/^\d+|\d+$/g, ""));
  return !!whole && own!.endsWith(whole) && own!.length <= whole.length + 2;
}

/** The longest that the id ends with: `os.path.join`, `method.zip-1`, `g-atomic-int-get`, `copy(byte[])`. */
export function spelledBy(id: string, mentions: readonly Mention[]): Mention | undefined {
  const [whole, unnumbered] = [/\(.*/s, /\(.*|(?<=\D)-\d[\dA-F]?$/s].map((ending) =>
    wordsOf(id.replace(ending, "")),
  );
  const spelled = mentions.filter(({ name, before }) => {
    const [words, stem] = [
      wordsOf(name),
      id.toLowerCase().includes(name.toLowerCase()) ? unnumbered! : whole!,
    ];
    return (
      words !== "" &&
      (stem.endsWith(words) || (!before && CODE_NAME.test(name) && stem.startsWith(`${words}-`)))
    );
  });
  const exact = spelled.filter(({ name }) => id.includes(name));
  return (exact[0] ? exact : spelled).sort((a, b) => b.name.length - a.name.length)[0];
}

export function citedIn(citation: Citation | undefined, mentions: readonly Mention[]): Mention | undefined {
  const names = new Set(Array.from(citation?.names ?? [], (name) => stepsOfName(name).at(-1)));
  return mentions.find(({ name }) => names.has(name));
}

/** With a dash before each word, so that one text ends with another only by whole words. */
export function wordsOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.map((word) => `-${word}`)
      .join("") ?? ""
  );
}
