import type { Excerpt, Hit, Results } from "inkling-search";
import type { Span } from "inkling-search/internal";
import { element } from "../../shared/dom.ts";

/** A shorter word is marked in a title only if the engine has marked it in an excerpt. */
const MIN_TYPED_LENGTH = 4;
/** In characters. */
const MAX_LEAD_IN = 32;
const WORD = /[\p{L}\p{N}\p{M}]/u;
/** Scripts in which a word may begin anywhere. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export function marked({ excerpt: text, marks }: Excerpt): (Node | string)[] {
  const parts = marks.flatMap(([start, end], at) => [
    text.slice(marks[at - 1]?.[1] ?? 0, start),
    element("mark", { part: "mark" }, text.slice(start, end)),
  ]);
  return [...parts, text.slice(marks.at(-1)?.[1] ?? 0)];
}

/** For a single line: drops words from the start until the first mark is sure to be on it. */
export function fromFirstMark({ excerpt, marks }: Excerpt): Excerpt {
  const first = marks[0]?.[0] ?? 0;
  const start = first > MAX_LEAD_IN ? excerpt.indexOf(" ", first - MAX_LEAD_IN) : -1;
  if (start < 0 || start >= first) return { excerpt, marks };
  const shift = 1 - start;
  return {
    excerpt: `…${excerpt.slice(start)}`,
    marks: marks.map(([from, to]) => [from + shift, to + shift]),
  };
}

/** The words to mark in a hit's title and headings, where the engine gives no spans. Longest first. */
export function wordsOf({ query, mendedQuery = query }: Results, { sections }: Hit): string[] {
  const typed = (mendedQuery.match(/(?<!\S)-?[^\s"?,]+/g) ?? []).filter(
    (word) => word.length >= MIN_TYPED_LENGTH && !/^-[^-]/.test(word),
  );
  const matched = sections.flatMap(({ excerpt, marks }) => marks.map((span) => excerpt.slice(...span)));
  const isShort = mendedQuery.trim().split(/\s+/).length <= 3;
  // A sentence is full of words that say nothing, and only the engine knows which.
  const words = new Set([...matched, ...(isShort ? typed : [])].map((word) => word.toLowerCase()));
  return [...words].filter(Boolean).sort((a, b) => b.length - a.length);
}

/** Where these words stand in a text as whole words. */
export function spansOf(words: readonly string[], text: string): Span[] {
  const spans: Span[] = [];
  const isEdge = (at: number) => {
    const pair = [text[at - 1] ?? "", text[at] ?? ""];
    return pair.some((letter) => !WORD.test(letter) || UNSPACED.test(letter));
  };
  for (let at = 0; at < text.length; at++) {
    if (!isEdge(at)) continue;
    const word = words.find(
      (word) => text.slice(at, at + word.length).toLowerCase() === word && isEdge(at + word.length),
    );
    if (!word) continue;
    spans.push([at, at + word.length]);
    at += word.length - 1;
  }
  return spans;
}
