/** The dictionary of defined names. A key is a name in lower case, alone or after its nearest qualifier and a dot. */
import type { Chunk } from "../documents/chunks.ts";
import type { Definition } from "../documents/document.ts";
import { type Bytes, decodeJson, encodeJson } from "../util/bytes.ts";
import { getOrAdd } from "../util/maps.ts";
import type { Entries } from "./dictionary.ts";

/** Of a name that more pages define, such as `new`, the others are found with a qualifier. */
const MAX_DEFINITIONS = 24;

export interface StoredDefinition extends Pick<Definition, "name" | "at"> {
  chunk: number;
  /** Left out where it is the chunk's own. */
  anchor?: string;
}

type Row = [name: string, chunk: number, at: Definition["at"], anchor?: string];

export function keyOfName(name: readonly string[]): string {
  return name.slice(-2).join(".").toLowerCase();
}

/** Each key's definitions, likeliest first: whole pages, then those that most links lead to, one for each page and name. */
export function nameEntries(chunks: readonly Chunk[]): Entries | undefined {
  const all = new Map<string, (Definition & { chunk: number })[]>();
  for (const [chunk, { definitions = [] }] of chunks.entries()) {
    for (const definition of definitions) {
      const { name } = definition;
      for (const key of new Set([keyOfName(name), keyOfName(name.slice(-1))]))
        getOrAdd(all, key, () => []).push({ ...definition, chunk });
    }
  }
  if (all.size === 0) return undefined;
  return {
    keys: () => all.keys(),
    get(key) {
      const seen = new Set<string>();
      const likeliest = all
        .get(key)!
        .sort((a, b) => Number(b.at === "title") - Number(a.at === "title") || b.links - a.links);
      // One overload stands for all.
      const distinct = likeliest.filter(({ name, chunk }) => {
        const place = `${chunks[chunk]!.page.id} ${name.join(" ")}`;
        return !seen.has(place) && seen.add(place);
      });
      const rows = distinct
        .slice(0, MAX_DEFINITIONS)
        .map(
          ({ name, chunk, at, anchor }): Row =>
            anchor === chunks[chunk]!.anchor
              ? [name.join(" "), chunk, at]
              : [name.join(" "), chunk, at, anchor],
        );
      return encodeJson(rows);
    },
  };
}

export function decodeDefinitions(bytes: Bytes): StoredDefinition[] {
  return decodeJson<Row[]>(bytes).map(([name, chunk, at, anchor]) => ({
    name: name.split(" "),
    chunk,
    at,
    anchor,
  }));
}
