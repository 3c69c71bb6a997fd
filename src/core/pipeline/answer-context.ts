import type { Chunk } from "../documents/chunks.ts";
import { linkTo } from "../engine/links.ts";
import type { Outcome } from "../engine/results.ts";
import { leadingChunks } from "../ranking/fusion.ts";
import type { QueryState, StageResult } from "./state.ts";

const DEFAULT_MAX_TOKENS = 2000;
/** Under a tight budget, passages are shortened so that there is room for this many. */
const FEWEST_PASSAGES = 5;
/** The lengths in words to which they are shortened, in turn. */
const WINDOWS = [undefined, 80, 40, 20];

export interface Passage {
  id: string;
  url: string;
  title: string;
  headings: string[];
  text: string;
}

export interface Context extends Outcome {
  /** Best first. */
  passages: Passage[];
  /** The passages, numbered and with their sources, for a prompt. */
  text: string;
  tokens: number;
}

/** The answer of `context`. */
export async function answerContext(
  { sources, settings, weights }: QueryState,
  steps: readonly StageResult[],
): Promise<Omit<Context, keyof Outcome>> {
  const { limit, maxTokens = DEFAULT_MAX_TOKENS, countTokens = estimateTokens } = settings;
  const { lists, pages } = steps.at(-1)!;
  // The leading pages' best chunks, so that the passages agree with `search`, and then the best of the rest.
  const best = pages(Math.ceil(limit / 2)).map(({ chunks }) => chunks[0]!.chunk);
  const numbers = [...new Set([...best, ...leadingChunks(lists, 2 * limit).map(({ chunk }) => chunk)])];

  let passages: Passage[] = [];
  for (const window of WINDOWS) {
    const chunks = await sources.engine.passages(numbers, weights, window);
    const passagesOf = (chosen: number[]) =>
      runsOf(
        chosen,
        (a, b) => !window && numbers[b] === numbers[a]! + 1 && isSameSection(chunks[a]!, chunks[b]!),
      ).map((run): Passage => {
        const first = chunks[run[0]!]!;
        const text = run.map((at) => chunks[at]!.text).join("\n");
        return {
          id: first.page.id,
          url: linkTo(first),
          title: first.page.title,
          headings: first.headings,
          text,
        };
      });

    const chosen: number[] = [];
    let isOutOfRoom = false;
    passages = [];
    for (const [at, { text }] of chunks.entries()) {
      if (!text || chosen.some((other) => chunks[other]!.text === text)) continue;
      const more = passagesOf([...chosen, at]);
      if (more.length > limit) continue;
      isOutOfRoom = countTokens(promptOf(more)) > maxTokens;
      if (isOutOfRoom) break;
      chosen.push(at);
      passages = more;
    }
    if (!isOutOfRoom || chosen.length >= Math.min(limit, FEWEST_PASSAGES)) break;
  }
  const text = promptOf(passages);
  return { passages, text, tokens: countTokens(text) };
}

/** Joins the items that follow one another. Runs come in the order of their lowest item. */
function runsOf(items: readonly number[], follows: (a: number, b: number) => boolean): number[][] {
  const runs = items.filter((item) => !items.some((other) => follows(other, item))).map((item) => [item]);
  for (const run of runs) {
    for (const last of run) run.push(...items.filter((item) => follows(last, item)));
  }
  return runs.sort((a, b) => Math.min(...a) - Math.min(...b));
}

function isSameSection(a: Chunk, b: Chunk): boolean {
  return a.page.id === b.page.id && a.anchor === b.anchor && a.headings.join("\n") === b.headings.join("\n");
}

function promptOf(passages: readonly Passage[]): string {
  const blocks = passages.map(({ id, url, title, headings, text }, at) => {
    const source = [
      [title, ...headings].filter(Boolean).join(" > "),
      `(${/^(#|$)/.test(url) ? id + url : url})`,
    ];
    return `[${at + 1}] ${source.filter(Boolean).join(" ")}\n${text}`;
  });
  return blocks.join("\n\n");
}

/** English runs to about four characters a token, and other scripts to far fewer. */
function estimateTokens(text: string): number {
  const wide = text.match(/\P{ASCII}/gu)?.length ?? 0;
  return Math.ceil((text.length - wide) / 3.5 + wide);
}
