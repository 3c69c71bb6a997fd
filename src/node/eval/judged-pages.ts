import { Addresses, decodePath } from "../../core/documents/addresses.ts";
import type { JudgedQuery } from "./metrics.ts";

/** Starts at a host's or a disk's root, and so perhaps above the site's. */
const ROOTED = /^\s*([/\\]|[a-z]+:|[\w.-]+\.[a-z]{2,}\/)/i;

/**
 * Names each judged page by its id in the index, whether it was written as a path or as an address.
 * One that the index lacks keeps its name, and so still counts as not found.
 */
export function matchPages(
  queries: readonly JudgedQuery[],
  ids: readonly string[],
): { queries: JudgedQuery[]; missing: string[] } {
  const known = new Set(ids);
  const addresses = new Addresses(ids);
  const names = [...new Set(queries.flatMap(({ grades }) => [...grades.keys()]))];
  const paths = new Map(names.filter((name) => !known.has(name)).map((name) => [name, stepsOf(name)]));

  // One base for all, or a missing /old/faq.html would pass for faq.html.
  const votes = new Map([["", 0]]);
  for (const [name, steps] of paths) {
    if (!ROOTED.test(name)) continue;
    for (const at of steps.keys()) {
      const base = steps.slice(0, at).join("/");
      if (addresses.pageAt(steps.slice(at).join("/"))) votes.set(base, (votes.get(base) ?? 0) + 1);
    }
  }
  const [base] = [...votes].reduce((best, each) => (each[1] > best[1] ? each : best));
  const idOf = (name: string) => {
    const path = paths.get(name)?.join("/");
    if (path === undefined) return name;
    const inBase = base && `${path}/`.startsWith(`${base}/`) && addresses.pageAt(path.slice(base.length + 1));
    return inBase || addresses.pageAt(path);
  };

  return {
    queries: queries.map((judged) => {
      const grades = new Map<string, number>();
      for (const [name, grade] of judged.grades) {
        const id = idOf(name) ?? name;
        grades.set(id, Math.max(grade, grades.get(id) ?? grade));
      }
      return { ...judged, grades };
    }),
    missing: names.filter((name) => !idOf(name)),
  };
}

function stepsOf(address: string): string[] {
  const path = address.trim().replace(/^([a-z]+:)?\/\/[^/]*|[?#].*/gis, "");
  return decodePath(path)
    .split(/[/\\]/)
    .filter((step) => step && step !== ".");
}
