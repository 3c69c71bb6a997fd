import { check } from "../../core/errors.ts";

export async function listOf<Item>(
  name: string,
  source: Iterable<Item> | AsyncIterable<Item> = [],
): Promise<Item[]> {
  const isIterable = Symbol.iterator in Object(source) || Symbol.asyncIterator in Object(source);
  check(name, source, isIterable, "a list or another iterable");
  const items: Item[] = [];
  for await (const item of source) items.push(item);
  return items;
}
