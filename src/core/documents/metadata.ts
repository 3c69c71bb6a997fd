import { check } from "../errors.ts";

export type Scalar = string | number | boolean | Date;
export type MetadataValue = Scalar | readonly Scalar[] | null | undefined;
/** What a document can be filtered, counted and sorted by. */
export type Metadata = { readonly [key: string]: MetadataValue };
/** `Meta` in a form that an interface can satisfy too. */
export type MetadataShape<Meta> = { readonly [Key in keyof Meta]: MetadataValue };

export function isScalar(value: unknown): value is Scalar {
  if (value instanceof Date || typeof value === "number") return Number.isFinite(Number(value));
  return typeof value === "string" || typeof value === "boolean";
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Unlike `structuredClone`, this sees through proxies. */
export function plainCopy<Value>(value: Value): Value {
  if (value instanceof Date) return new Date(value) as Value;
  if (Array.isArray(value)) return Array.from(value, plainCopy) as Value;
  return isPlainObject(value) ? (mapValues(value, plainCopy) as Value) : value;
}

export function checkMetadata(name: string, metadata: unknown): void {
  check(name, metadata, isPlainObject(metadata), "an object");
  const expected = "a string, a finite number, a boolean, a Date or an array of those";
  for (const [key, value] of Object.entries(metadata as object)) {
    const isValid =
      value == null || (Array.isArray(value) ? Array.from(value).every(isScalar) : isScalar(value));
    check(`${name}.${key}`, value, isValid, expected);
  }
}

/** A key's values: none, one or several. */
export function valuesOf(metadata: Metadata | undefined, key: string): readonly Scalar[] {
  const value = metadata && Object.hasOwn(metadata, key) ? metadata[key] : undefined;
  return value == null ? [] : isScalar(value) ? [value] : value;
}

/** For JSON, which has no dates. No other value is an object, so `{ date }` is unambiguous. */
export function metadataToJson(metadata: Metadata): object {
  return mapValues(metadata, (value) => (value instanceof Date ? { date: value.toISOString() } : value));
}

export function metadataFromJson(json: object): Metadata {
  return mapValues(json, (value) =>
    isPlainObject(value) ? new Date(value.date as string) : value,
  ) as Metadata;
}

function mapValues(object: object, convert: (value: unknown) => unknown): object {
  const entries = Object.entries(object);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Array.isArray(value) ? value.map(convert) : convert(value)]),
  );
}
