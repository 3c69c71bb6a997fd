/** Shorter words have too many neighbours to be corrected in their first letter, or before they are finished. */
export const MIN_LOOSE_LENGTH = 5;
/** Among the spellings, this and a word without its first letter is the key of the letters that complete it. */
export const ENDING_MARK = "\t";

/** A word of the site, and the number of chunks that hold it. */
export interface Spelling {
  word: string;
  count: number;
}

/** The commonest of the words that are the fewest edits away from `typed`. */
export function nearestSpelling<Found extends Spelling>(
  typed: string,
  spellings: readonly Found[],
  maxEdits = 2,
): Found | undefined {
  let allowed = Math.min(maxEdits, typed.length < 4 ? 0 : typed.length < 8 ? 1 : 2);
  let best: Found | undefined;
  for (const spelling of spellings) {
    if (Math.abs(spelling.word.length - typed.length) > allowed) continue;
    const distance = editDistance(typed, spelling.word, allowed);
    if (distance < allowed || (distance === allowed && spelling.count > (best?.count ?? 0))) {
      best = spelling;
      allowed = distance;
    }
  }
  return best;
}

/** Counts insertions, deletions, replacements and swaps of neighbours. Past `limit`, only says that it is more. */
export function editDistance(a: string, b: string, limit: number): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swap =
        i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? older[j - 2]! + 1 : Infinity;
      row[j] = Math.min(
        previous[j]! + 1,
        row[j - 1]! + 1,
        previous[j - 1]! + Number(a[i - 1] !== b[j - 1]),
        swap,
      );
    }
    if (Math.min(...row) > limit) return limit + 1;
    older = previous;
    previous = row;
  }
  return previous[b.length]!;
}
