import type { ModelCard } from "./card.ts";

export type Transformers = typeof import("@huggingface/transformers");

export interface ModelInput {
  ids: number[];
  /** 0 in the first text and 1 in the second. */
  types: number[];
  /** How many tokens at the start are left out of the pooling. */
  skipped?: number;
}

/** Frames texts for a model. Transformers.js would cut after framing, and so lose the last separator. */
export class ModelTokens {
  private readonly tokenizer: InstanceType<Transformers["PreTrainedTokenizer"]>;
  /** The special tokens before, between and after the texts. */
  private readonly frames: { single: [number[], number[]]; pair: [number[], number[], number[]] };
  /** SentencePiece and byte-level tokenizers mark the pieces that start a word, and WordPiece those that do not. */
  private readonly wordMark: string;

  constructor(
    transformers: Transformers,
    private readonly card: ModelCard,
  ) {
    const { added_tokens: added = [] } = card.tokenizer;
    // Without its special tokens, the tokenizer reads a typed "[SEP]" as text.
    const added_tokens = added.filter((token) => !token.special);
    this.tokenizer = new transformers.PreTrainedTokenizer(
      { ...card.tokenizer, added_tokens },
      card.tokenizerConfig,
    );

    const [a, b] = [this.idsOf("a"), this.idsOf("b")];
    const framed = (pair?: string) => {
      const ids = this.tokenizer.encode("a", { text_pair: pair });
      // Its vocabulary need not have those special tokens.
      return this.tokenizer
        .tokenize("a", { pair, add_special_tokens: true })
        .map((piece, at) => added.find(({ content }) => content === piece)?.id ?? ids[at]!);
    };
    const around = (ids: number[], text: number[]): [number[], number[]] => {
      const at = ids.indexOf(text[0]!);
      return [ids.slice(0, at), ids.slice(at + text.length)];
    };
    const [before, rest] = around(framed("b"), a);
    this.frames = { single: around(framed(), a), pair: [before, ...around(rest, b)] };
    this.wordMark = /[▁Ġ]/.exec(this.tokenizer.tokenize("of the").join())?.[0] ?? "";
  }

  idsOf(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false });
  }

  /** As it is read inside a sentence, where a byte-level tokenizer takes the space before it for its start. */
  idsOfWord(word: string): number[] {
    return this.idsOf(this.wordMark === "Ġ" ? ` ${word}` : word);
  }

  /** One more than the highest id. */
  pieceCount(): number {
    return [...this.tokenizer.get_vocab().values()].reduce((a, b) => Math.max(a, b)) + 1;
  }

  /** The pieces that are whole words of plain letters. */
  vocabulary(): string[] {
    const wholeWord = new RegExp(`(?<=^${this.wordMark})[a-z]{2,}$`);
    return [...this.tokenizer.get_vocab().keys()].flatMap((piece) => wholeWord.exec(piece) ?? []);
  }

  text(prefix: string, text: string): ModelInput {
    const skipped =
      this.card.skipsPrefix && prefix ? this.frames.single[0].length + this.idsOf(prefix).length : 0;
    return { ...this.single(this.idsOf(prefix + text)), skipped };
  }

  single(ids: readonly number[]): ModelInput {
    const [before, after] = this.frames.single;
    const framed = [...before, ...ids.slice(0, this.card.maxTokens - before.length - after.length), ...after];
    return { ids: framed, types: framed.map(() => 0) };
  }

  /** The query may take half of the room at most. */
  pair(query: string, passage: string): ModelInput {
    const [before, between, after] = this.frames.pair;
    const first = [...before, ...this.idsOf(query).slice(0, this.card.maxTokens >> 1), ...between];
    const second = [
      ...this.idsOf(passage).slice(0, this.card.maxTokens - first.length - after.length),
      ...after,
    ];
    return { ids: [...first, ...second], types: [...first.map(() => 0), ...second.map(() => 1)] };
  }
}
