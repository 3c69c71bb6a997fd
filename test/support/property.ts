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
