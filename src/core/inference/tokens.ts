import type { ModelCard } from "./card.ts";

export type Transformers = typeof import("@huggingface/transformers");

export interface ModelInput {
  ids: number[];
  /** 0 in the first text and 1 in the second. */
  types: number[];
}

/** Frames texts for a model. Transformers.js would cut after framing, and so lose the last separator. */
export class ModelTokens {
  private readonly tokenizer: InstanceType<Transformers["PreTrainedTokenizer"]>;
  private readonly frame: Record<"before" | "between" | "after", number[]>;

  constructor(
    transformers: Transformers,
    private readonly card: ModelCard,
  ) {
    const { PreTrainedTokenizer } = transformers;
    // Without its special tokens, the tokenizer reads a typed "[SEP]" as text.
    const added_tokens = (card.tokenizer.added_tokens ?? []).filter((token) => !token.special);
    this.tokenizer = new PreTrainedTokenizer({ ...card.tokenizer, added_tokens }, card.tokenizerConfig);
    const [a, b] = [this.idsOf("a"), this.idsOf("b")];
    const pair = this.tokenizer.encode("a", { text_pair: "b" });
    const [first, second] = [pair.indexOf(a[0]!), pair.lastIndexOf(b.at(-1)!) - b.length + 1];
    this.frame = {
      before: pair.slice(0, first),
      between: pair.slice(first + a.length, second),
      after: pair.slice(second + b.length),
    };
  }

  idsOf(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false });
  }

  pieceCount(): number {
    return this.tokenizer.get_vocab().size;
  }

  /** The pieces that are whole words of plain letters. */
  vocabulary(): string[] {
    const pieces = this.tokenizer.get_vocab();
    // SentencePiece marks the pieces that start a word, and WordPiece those that do not.
    const wholeWord = pieces.has("▁the") ? /(?<=^▁)[a-z]{2,}$/ : /^[a-z]{2,}$/;
    return [...pieces.keys()].flatMap((piece) => wholeWord.exec(piece) ?? []);
  }

  single(ids: readonly number[]): ModelInput {
    const { before, after } = this.frame;
    const framed = [...before, ...ids.slice(0, this.card.maxTokens - before.length - after.length), ...after];
    return { ids: framed, types: framed.map(() => 0) };
  }

  /** The query may take half of the room at most. */
  pair(query: string, passage: string): ModelInput {
    const { before, between, after } = this.frame;
    const first = [...before, ...this.idsOf(query).slice(0, this.card.maxTokens >> 1), ...between];
    const second = [
      ...this.idsOf(passage).slice(0, this.card.maxTokens - first.length - after.length),
      ...after,
    ];
    return { ids: [...first, ...second], types: [...first.map(() => 0), ...second.map(() => 1)] };
  }
}
