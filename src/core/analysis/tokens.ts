/** Where the words of a text are. It needs no dictionary, so every engine cuts a text alike. */

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\u30fc\uff70`;
/** Marks, those of half-width kana, and what cannot be seen. */
const ATTACHED = String.raw`\p{M}\uff9e\uff9f\p{DI}`;
// Letters and digits as one class, which scans fastest. It is negated since subtracting needs the newer `v` flag.
const LETTER = String.raw`[^\p{M}\p{P}\p{S}\p{Z}\p{C}${UNSPACED}]`;
const ATOM = `${LETTER}+(?:[${ATTACHED}]+${LETTER}*)*`;
const CONTRACTION = String.raw`['’](?:[stdm]|re|ve|ll)(?![\p{L}\p{N}])`;
const JOINT = String.raw`(?:_+|::|->|[\-\u2010\u2011.\/:@])\p{DI}*`;
/** What makes a name of a word: `--force`, `$HOME`, `@media`, `\copy`, `.gitignore`, `__init__`. */
const SIGIL = String.raw`(?:-(?<![\p{L}\p{N}\-]-)-?|[$@#%\\](?<![\p{L}\p{N}].)|\.(?<![^\s\(\/].)|_(?<![\p{L}\p{N}_]_)_?)(?=[a-zA-Z])`;
const SHARP = String.raw`(?:\+\+|#)(?<=\p{L}[+#]+)(?![\p{L}\p{N}])`;
const SIGN = String.raw`[!#$%&*+\-\/:<=>?@^\|~]`;
/** An operator, such as `->>` or `&&`. Most signs mean nothing alone. */
const SYMBOL = String.raw`(?<![\p{L}\p{N}]|${SIGN})(?:${SIGN}{2,4}|[#$%@^~](?![\p{L}\p{N}]))(?!${SIGN})`;
const TOKEN = new RegExp(
  String.raw`(?:${SIGIL})?${ATOM}(?:${JOINT}${ATOM}|${CONTRACTION})*(?:${SHARP})?|((?=[${UNSPACED}])(?:(?!\p{P})[${UNSPACED}${ATTACHED}])+)|(${SYMBOL})`,
  "gu",
);
/** A letter with its marks. Decomposed Korean spells a syllable with two or three letters. */
const CHARACTER = new RegExp(String.raw`.[${ATTACHED}\u1160-\u11ff]*`, "gu");

/** `characters` is a word of one character, or two that may be one, of a script without spaces. */
export type TokenKind = "word" | "characters" | "symbol";

export function eachToken(text: string, visit: (start: number, end: number, kind: TokenKind) => void): void {
  // Not `matchAll`, which copies the expression at every call.
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: token, 1: unspaced, 2: symbol, index } = match;
    if (!unspaced) {
      visit(index, index + token.length, symbol ? "symbol" : "word");
      continue;
    }
    const edges = [...charactersOf(token).map(({ index }) => index), token.length];
    for (let at = 0; at < Math.max(1, edges.length - 2); at++)
      visit(index + edges[at]!, index + (edges[at + 2] ?? token.length), "characters");
  }
}

export function charactersOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(CHARACTER)];
}
