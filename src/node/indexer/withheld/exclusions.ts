/** Patterns of paths, as people and their shells write them. */
import { resolve } from "node:path";
import picomatch from "picomatch";
import { decodePath } from "../../../core/documents/addresses.ts";

export type PathMatcher = (path: string) => boolean;

/**
 * What a pattern means in this site: the first of its readings that matches one of the `paths`, if any does.
 * A pattern that names a folder names all that is in it.
 */
export function matcherOf(pattern: string, paths: readonly string[], site = ""): PathMatcher | undefined {
  return readingsOf(pattern.normalize(), resolve(site).normalize()).find((matches) => paths.some(matches));
}

function readingsOf(pattern: string, site: string): PathMatcher[] {
  // cmd.exe leaves single quotes in place.
  const unquoted = pattern.trim().replace(/^(["'])(.+)\1$/s, "$2");
  const slashed = unquoted.replace(/\\+/g, "/");
  const path = decodePath(slashed.replace(/^https?:\/\/[^/]*/i, ""));
  const spellings = [pattern, slashed, ...withoutSite(slashed, site), path];
  const isName = !/\/./.test(slashed) && !slashed.startsWith("!");
  return [
    ...spellings.map((spelling) => globOf(spelling, isName)),
    // A page's address may lack its extension.
    globOf(`${path}.{html,htm,xhtml,md}`),
    ...(/^\.?\//.test(path) ? [] : [globOf(`**/${path}`)]),
  ];
}

/** What is left of a path that starts with the site's folder, or with the way to it. */
function withoutSite(path: string, site: string): string[] {
  const steps = path.split("/").filter((step) => !/^\.{0,2}$/.test(step));
  const folder = `/${site.replaceAll("\\", "/")}`.toLowerCase();
  return steps
    .map((_, at) => [steps.slice(0, at).join("/"), steps.slice(at).join("/")] as const)
    .filter(([start, rest]) => start && folder.endsWith(`/${start}`.toLowerCase()) && !/^[*/]+$/.test(rest))
    .map(([, rest]) => rest);
}

/** A bare name, without a slash before its end, is that of a folder at any depth. */
function globOf(spelling: string, isName = false): PathMatcher {
  const glob = spelling.replace(/\/{2,}/g, "/").replace(/^\.?\/|\/$/g, "");
  if (!glob) return () => false;
  const matchesGlob = picomatch(glob, { nocase: true, dot: true });
  // Frameworks name folders `[id]` and `(group)`.
  const literal = glob.replace(/\/\*{1,2}$/, "/").toLowerCase();
  const matches = (path: string) => matchesGlob(path) || path.toLowerCase() === literal;
  return (path) => {
    const steps = path.normalize().split("/");
    if (matches(steps.join("/"))) return true;
    if (glob.startsWith("!")) return false;
    return steps.slice(0, -1).some((step, at) => {
      const folder = steps.slice(0, at + 1).join("/");
      return matches(folder) || `${folder}/`.toLowerCase() === literal || (isName && matches(step));
    });
  };
}
