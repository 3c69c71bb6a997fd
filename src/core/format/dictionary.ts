/**
 * A map from strings to bytes, cut into shards by key range so that a look-up downloads one of them.
 * A shard is a line of JSON, `[keys, byte lengths]`, and then the values end to end.
 */

import { type Bytes, concat, decodeJson, encodeJson } from "../util/bytes.ts";
import { memoize } from "../util/memoize.ts";
import type { BlobList } from "./blobs.ts";
import type { DictionaryInfo } from "./manifest.ts";

const NEWLINE = 10;
/** Before compression. Smaller shards would save less than their headers cost. */
const SHARD_BYTES = 6500;
const LEAST_FILL = 0.6;
const SHARDS_IN_MEMORY = 400;

/** Each value is asked for once, so it need not exist until then. */
export interface Entries {
  keys(): Iterable<string>;
  get(key: string): Bytes | undefined;
}

export function writeDictionary(entries: Entries, list: BlobList, shardBytes = SHARD_BYTES): DictionaryInfo {
  const info = { first: list.blobs.length, bounds: [""] };
  const keys: string[] = [];
  const values: Bytes[] = [];
  const sizeOf = (at: number) => keys[at]!.length + values[at]!.length;
  const finish = (count: number) => {
    const own = values.splice(0, count);
    list.add([
      concat([encodeJson([keys.splice(0, count), own.map(({ length }) => length)]), [NEWLINE], ...own]),
    ]);
  };
  const limit = shardBytes * list.shardScale;
  let size = 0;
  for (const key of [...entries.keys()].sort()) {
    keys.push(key);
    values.push(entries.get(key)!);
    size += sizeOf(keys.length - 1);
    while (size > limit && keys.length > 1) {
      // A cut between unlike keys keeps a word's forms together, and the manifest short.
      let best = { count: 0, bound: "", size };
      for (let count = keys.length - 1, before = size - sizeOf(count); count > 0; before -= sizeOf(--count)) {
        if (best.count > 0 && before < LEAST_FILL * limit) break;
        const bound = shortestPrefixAfter(keys[count - 1]!, keys[count]!);
        if (best.count === 0 || bound.length < best.bound.length) best = { count, bound, size: before };
      }
      finish(best.count);
      info.bounds.push(best.bound);
      size -= best.size;
    }
  }
  finish(keys.length);
  return info;
}

function shortestPrefixAfter(previous: string, key: string): string {
  let length = 1;
  while (key.slice(0, length) <= previous) length++;
  return key.slice(0, length);
}

export class Dictionary {
  private readonly shard: (number: number) => Promise<Shard>;

  constructor(
    private readonly info: DictionaryInfo,
    read: (blob: number) => Promise<Bytes>,
  ) {
    this.shard = memoize(async (number) => new Shard(await read(info.first + number)), SHARDS_IN_MEMORY);
  }

  async get(key: string): Promise<Bytes | undefined> {
    const shard = await this.shard(this.shardOf(key));
    const at = shard.keys.indexOf(key);
    return at < 0 ? undefined : shard.value(at);
  }

  /** From at most `maxShards`, which hold the first of them. */
  async startingWith(prefix: string, maxShards = Infinity): Promise<[string, Bytes][]> {
    const first = this.shardOf(prefix);
    const length =
      this.info.bounds.findLastIndex((bound) => bound <= prefix || bound.startsWith(prefix)) - first + 1;
    const shards = await Promise.all(
      Array.from({ length: Math.min(length, maxShards) }, (_, offset) => this.shard(first + offset)),
    );
    const entries: [string, Bytes][] = [];
    for (const shard of shards) {
      for (const [at, key] of shard.keys.entries())
        if (key.startsWith(prefix)) entries.push([key, shard.value(at)]);
    }
    return entries;
  }

  private shardOf(key: string): number {
    return this.info.bounds.findLastIndex((bound) => bound <= key);
  }
}

/** A shard is searched where it lies, since most are opened for a single key. */
class Shard {
  readonly keys: string[];
  private readonly offsets: Uint32Array;

  constructor(private readonly blob: Bytes) {
    const start = blob.indexOf(NEWLINE) + 1;
    const [keys, lengths] = decodeJson<[string[], number[]]>(blob.subarray(0, start));
    this.keys = keys;
    this.offsets = new Uint32Array(keys.length + 1).fill(start);
    for (let at = 0; at < keys.length; at++) this.offsets[at + 1] = this.offsets[at]! + lengths[at]!;
  }

  value(at: number): Bytes {
    return this.blob.subarray(this.offsets[at], this.offsets[at + 1]);
  }
}
