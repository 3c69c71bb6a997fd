import fc from "fast-check";

/** Checks a property on the same cases every time. */
export function holds(property, numRuns = 200) {
  return fc.assert(property, { seed: 2027, numRuns });
}

export const anyText = fc.oneof(
  fc.string({ unit: "binary", size: "medium" }),
  fc.string({
    unit: fc.constantFrom(..."aBé1 _-.:/+#>'\n検İß", "\u0301", "\ud800", "\u00ad"),
    size: "medium",
  }),
);

export const anyBytes = fc.uint8Array({ size: "medium" });

/** A real file with a few bytes changed gets further into a decoder than noise does. */
export const damaged = (original) =>
  fc
    .tuple(
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('019-"[]{},\n\0\xff', "latin1"))), {
        minLength: 1,
        maxLength: 3,
      }),
      fc.option(fc.nat(), { freq: 2 }),
    )
    .map(([changes, length]) => {
      const bytes = new Uint8Array(original);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      return length === null ? bytes : bytes.slice(0, length % bytes.length);
    });

/** These pieces in any order, with a few stray bytes among them. */
export const soupOf = (pieces) =>
  fc
    .array(
      fc.oneof(
        fc.constantFrom(...pieces).map((piece) => Buffer.from(piece)),
        fc.uint8Array({ maxLength: 2 }),
      ),
      { size: "medium" },
    )
    .map((parts) => Buffer.concat(parts));
