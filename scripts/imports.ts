/** The rule for imports within src/, which docs/architecture.md explains. */

import { posix } from "node:path";
import { parseSync, Visitor } from "vite";
import { getOrAdd } from "../src/core/util/maps.ts";

/** What each tier may import besides itself and other packages: other tiers by their paths, or our entries by name. */
const MAY_IMPORT: Record<string, string[]> = {
  core: [],
  browser: ["core"],
  node: ["core", "node:"],
  ui: ["inkling-search", "inkling-search/files", "inkling-search/internal"],
  integrations: ["inkling-search/node", "inkling-search/node/internal", "node:"],
};

/** A sentence for each import that is against the rule, and for each cycle. Paths start at src/. */
export function problemsIn(files: ReadonlyMap<string, string>): string[] {
  const problems: string[] = [];
  const edges = new Map<string, Map<string, string>>();
  for (const [file, source] of files) {
    const tier = file.split("/")[0]!;
    if (!MAY_IMPORT[tier]) problems.push(`${file} is in none of ${Object.keys(MAY_IMPORT).join(", ")}.`);
    for (const specifier of importsOf(file, source)) {
      const path = specifier.startsWith(".") && posix.join(posix.dirname(file), specifier);
      if (path === "../package.json") continue;
      const target = path ? path.split("/")[0] : /^node:|^inkling-search.*/.exec(specifier)?.[0];
      if (target && target !== tier && !MAY_IMPORT[tier]?.includes(target))
        problems.push(`${file} imports ${specifier}, which ${tier} may not.`);
      if (!path) continue;
      const [from, to] = siblingsHolding(file, path);
      getOrAdd(edges, from, () => new Map()).set(to, `${file} imports ${path}`);
    }
  }
  return [...problems, ...cyclesIn(edges).map((cycle) => `A cycle: ${cycle.join(", and ")}.`)];
}

/** Of every kind: types, re-exports and `import()` too. */
function importsOf(file: string, source: string): string[] {
  const found: string[] = [];
  const note = ({ source }: { source: object | null }) => {
    if (source && "value" in source && typeof source.value === "string") found.push(source.value);
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
  }).visit(parseSync(file, source).program);
  return found;
}

/** The two files or folders of one folder that hold these paths. Cycles among those include all cycles of files. */
function siblingsHolding(a: string, b: string): [string, string] {
  const [first, second] = [a.split("/"), b.split("/")];
  const depth = first.findIndex((step, at) => step !== second[at]) + 1 || first.length;
  return [first.slice(0, depth).join("/"), second.slice(0, depth).join("/")];
}

/** Each cycle as the labels of its edges. */
function cyclesIn(edges: ReadonlyMap<string, ReadonlyMap<string, string>>): string[][] {
  const cycles: string[][] = [];
  const done = new Set<string>();
  const visit = (node: string, way: [node: string, label: string][]) => {
    const start = way.findIndex(([earlier]) => earlier === node);
    if (start >= 0) return void cycles.push(way.slice(start).map(([, label]) => label));
    if (done.has(node)) return;
    for (const [next, label] of edges.get(node) ?? []) visit(next, [...way, [node, label]]);
    done.add(node);
  };
  for (const node of edges.keys()) visit(node, []);
  return cycles;
}
