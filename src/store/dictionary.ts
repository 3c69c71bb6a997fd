/**
 * A map from strings to bytes, cut into shards by key range so that a look-up downloads one of them.
 * A shard is a line of JSON, `[keys, byte lengths]`, and then the values end to end.
 */
import { memoize } from "../async/memoize.ts";
import type { BlobList } from "./blobs.ts";
import { type Bytes, concat, decodeJson, encodeJson } from "./bytes.ts";
import type { DictionaryInfo } from "./manifest.ts";

const NEWLINE = 10;
/** Before compression. Smaller shards would save less than their headers cost. */
const SHARD_BYTES = 5000;
const SHARDS_IN_MEMORY = 400;

/** Each value is asked for once, so it need not exist until then. */
export interface Entries {
  keys(): Iterable<string>;
  get(key: string): Bytes | undefined;
}

export function writeDictionary(entries: Entries, list: BlobList, shardBytes = SHARD_BYTES): DictionaryInfo {
  const all = [...entries.keys()].sort();
  const info = { first: list.blobs.length, bounds: [""] };
  let [keys, values, size]: [string[], Bytes[], number] = [[], [], 0];
  const finish = () => {
    list.add([concat([encodeJson([keys, values.map(({ length }) => length)]), [NEWLINE], ...values])]);
    [keys, values, size] = [[], [], 0];
  };
  for (const [at, key] of all.entries()) {
    const value = entries.get(key)!;
    if (size > 0 && size + key.length + value.length > shardBytes * list.grain) {
      finish();
      info.bounds.push(shortestPrefixAfter(all[at - 1]!, key));
    }
    keys.push(key);
    values.push(value);
    size += key.length + value.length;
  }
  finish();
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

  async startingWith(prefix: string): Promise<[string, Bytes][]> {
    const first = this.shardOf(prefix);
    const length =
      this.info.bounds.findLastIndex((bound) => bound <= prefix || bound.startsWith(prefix)) - first + 1;
    const shards = await Promise.all(Array.from({ length }, (_, offset) => this.shard(first + offset)));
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
