/** Filtering, counting and sorting by metadata. */
import {
  isPlainObject,
  isScalar,
  type Metadata,
  plainCopy,
  type Scalar,
  valuesOf,
} from "../documents/metadata.ts";
import { check } from "../errors.ts";

type One<Value> = Value extends readonly (infer Item)[] ? Item : NonNullable<Value>;

export interface Tests<Value> {
  /** The document has every one of these. */
  all?: readonly Value[];
  /** It has none of these. */
  not?: Value | readonly Value[];
  gt?: Value;
  gte?: Value;
  lt?: Value;
  lte?: Value;
}

/** Every key must hold. A value is met by a document that has it, and a list by one that has any of it. */
export type Filter<Meta = Metadata> = {
  readonly [Key in keyof Meta]?: One<Meta[Key]> | readonly One<Meta[Key]>[] | Tests<One<Meta[Key]>>;
};

/** Documents without the key come last. */
export interface Sort<Meta = Metadata> {
  by: keyof Meta & string;
  order?: "ascending" | "descending";
}

/** For each key, its values with the number of documents that have each, commonest first. */
export type Facets = Record<string, { value: Scalar; count: number }[]>;

const RANGES = { gt: [1], gte: [0, 1], lt: [-1], lte: [-1, 0] } as Record<string, number[]>;

interface MetadataOptions {
  filter?: Filter;
  sort?: Sort;
  facets?: readonly string[];
}

/** Checks these options and copies them, since a framework's reactive objects cannot be sent to a worker. */
export function checkedMetadataOptions({ filter, sort, facets }: MetadataOptions): MetadataOptions {
  check("facets", facets, facets === undefined || Array.isArray(facets), "a list of keys");
  check("filter", filter, filter === undefined || isPlainObject(filter), "an object");
  for (const [key, condition] of Object.entries(filter ?? {})) {
    for (const [test, operand] of testsOf(condition)) {
      const isKnown = ["any", "all", "not", ...Object.keys(RANGES)].includes(test);
      check(`A test of filter.${key}`, test, isKnown, "all, not, gt, gte, lt or lte");
      const isValid = test in RANGES ? isScalar(operand) : [operand].flat().every(isScalar);
      check(`filter.${key}`, operand, isValid, "made of strings, finite numbers, booleans or Dates");
    }
  }
  const isSort = typeof sort?.by === "string" && [undefined, "ascending", "descending"].includes(sort.order);
  check("sort", sort, sort === undefined || isSort, '{ by, order: "ascending" or "descending" }');
  return plainCopy({ filter, sort, facets });
}

export function matcher(filter: Filter = {}): (metadata: Metadata | undefined) => boolean {
  const tests = Object.entries(filter).flatMap(([key, condition]) => {
    const all = testsOf(condition);
    const bounds = all.filter(([test]) => test in RANGES) as [string, Scalar][];
    const isWithin = (value: Scalar) =>
      bounds.every(
        ([test, bound]) =>
          typeof value === typeof bound && RANGES[test]!.includes(Math.sign(compare(value, bound))),
      );
    return all.map(([test, operand]) => {
      const wanted = new Set(([operand].flat() as Scalar[]).map(identityOf));
      const isWanted = (value: Scalar) => wanted.has(identityOf(value));
      return (metadata: Metadata | undefined) => {
        const values = valuesOf(metadata, key);
        if (test === "all") return new Set(values.filter(isWanted).map(identityOf)).size === wanted.size;
        return test === "not" ? !values.some(isWanted) : values.some(test === "any" ? isWanted : isWithin);
      };
    });
  });
  return (metadata) => tests.every((test) => test(metadata));
}

/** A stable sort, so that equal documents keep their order of relevance. */
export function sortBy<Item>(
  items: readonly Item[],
  { by, order }: Sort,
  metadataOf: (item: Item) => Metadata | undefined,
): Item[] {
  const direction = order === "descending" ? -1 : 1;
  const keyed = items.map((item) => ({ item, value: valuesOf(metadataOf(item), by)[0] }));
  keyed.sort(({ value: a }, { value: b }) =>
    a === undefined || b === undefined
      ? Number(a === undefined) - Number(b === undefined)
      : direction * compare(a, b),
  );
  return keyed.map(({ item }) => item);
}

export function countFacets(all: readonly (Metadata | undefined)[], keys: readonly string[]): Facets {
  const facetOf = (key: string) => {
    const counts = new Map<unknown, { value: Scalar; count: number }>();
    for (const metadata of all) {
      for (const [identity, value] of new Map(
        valuesOf(metadata, key).map((value) => [identityOf(value), value]),
      )) {
        counts.set(identity, { value, count: (counts.get(identity)?.count ?? 0) + 1 });
      }
    }
    return [...counts.values()].sort((a, b) => b.count - a.count || compare(a.value, b.value));
  };
  return Object.fromEntries(keys.map((key) => [key, facetOf(key)]));
}

/** An `undefined` is no test, so that a form's empty field can be passed as it is. */
function testsOf(condition: unknown): [test: string, operand: unknown][] {
  return Object.entries(isPlainObject(condition) ? condition : { any: condition }).filter(
    ([, operand]) => operand !== undefined,
  );
}

/** Equal for equal values. A bigint keeps a date apart from the same number. */
function identityOf(value: Scalar): unknown {
  return value instanceof Date ? BigInt(value.getTime()) : value;
}

let collator: Intl.Collator | undefined;

function compare(a: Scalar, b: Scalar): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  if (typeof a !== "string") return Number(a) - Number(b);
  collator ??= new Intl.Collator();
  return collator.compare(a, b as string);
}
