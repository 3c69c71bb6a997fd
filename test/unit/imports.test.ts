import { expect, test } from "vitest";
import { problemsIn } from "../../scripts/imports.ts";

const problems = (files) => problemsIn(new Map(Object.entries(files)));

test.each([
  ["core/a.ts", 'import { b } from "../browser/b.ts"'],
  ["core/a.ts", 'import "node:fs"'],
  ["browser/x/a.ts", 'import type { B } from "../../node/b.ts"'],
  ["browser/a.ts", 'const fs = await import("node:fs")'],
  ["node/a.ts", 'export * from "../browser/b.ts"'],
  ["node/a.ts", 'import "inkling-search"'],
  ["ui/a.tsx", 'export { b } from "../core/b.ts"'],
  ["ui/a.ts", 'type B = typeof import("../browser/index.ts")'],
  ["ui/a.ts", 'import "inkling-search/node"'],
  ["integrations/a.ts", 'import "../node/b.ts"'],
  ["core/a.ts", 'import "../../test/b.ts"'],
])("%s may not have %s", (file, source) => {
  expect(problems({ [file]: source })).toEqual([expect.stringMatching(/imports .* may not/)]);
});

test("a file outside the tiers is named", () => {
  expect(problems({ "misc/a.ts": "" })).toEqual([expect.stringContaining("misc/a.ts is in none of")]);
});

test("what the rule allows passes, and so does a diamond", () => {
  expect(
    problems({
      "browser/a.ts": 'import "./b.ts"; import "./c.ts"; import "idb"; // import "node:fs"',
      "browser/b.ts": 'import "../core/d.ts"',
      "browser/c.ts": 'import "../core/d.ts"',
      "node/a.ts": 'import "node:fs"; import "../core/d.ts"',
      "ui/a.ts": 'import "inkling-search"; import "./a.css?inline"',
    }),
  ).toEqual([]);
});

test("a cycle of files is named with its imports, also where it has only types", () => {
  expect(
    problems({ "core/a.ts": 'import "./b.ts"', "core/b.ts": 'import type { A } from "./a.ts"' }),
  ).toEqual(["A cycle: core/a.ts imports core/b.ts, and core/b.ts imports core/a.ts."]);
});

test("so is a cycle of folders whose files have none", () => {
  expect(problems({ "core/x/a.ts": 'import "../y/b.ts"', "core/y/c.ts": 'import "../x/d.ts"' })).toEqual([
    "A cycle: core/x/a.ts imports core/y/b.ts, and core/y/c.ts imports core/x/d.ts.",
  ]);
});
