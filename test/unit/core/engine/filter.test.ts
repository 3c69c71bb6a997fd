import { expect, test } from "vitest";
import { matcher } from "../../../../src/core/engine/filter.ts";

test.each([
  [{ tags: "a" }, true],
  [{ tags: ["x", "b"] }, true],
  [{ tags: [] }, false],
  [{ tags: { all: ["a", "b"] } }, true],
  [{ tags: { all: ["a", "x"] } }, false],
  [{ tags: { not: "b" } }, false],
  [{ size: { gte: 3, lt: 4 }, done: false }, true],
  [{ size: { gt: 3 } }, false],
  [{ size: "3" }, false],
  [{ size: { gt: "1" } }, false],
  [{ day: new Date(5) }, true],
  [{ day: { lt: new Date(5) } }, false],
  [{ missing: { not: 1 }, size: undefined }, true],
  [{ constructor: { gt: "" } }, false],
])("the filter %j gives %s", (filter, expected) => {
  expect(matcher(filter)({ tags: ["a", "b"], size: 3, done: false, day: new Date(5) })).toBe(expected);
});
