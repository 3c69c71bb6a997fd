/** Stands for a set's root while a link is resolved. It is never requested. */
const ROOT = "https://set.invalid/";
const FOLDER_PAGES = ["index.html", "index.htm", "index.md", "README.md", "readme.md"];
const MAX_BASE_STEPS = 3;

export type LinkTarget = { path: string; anchor: string } | { url: string };

/** Where a link in the file at `from` leads: to a file that the set has, to the web, or nowhere. */
export function resolveLink(
  from: string,
  href: string,
  has: (path: string) => boolean,
): LinkTarget | undefined {
  const base = ROOT + from.split("/").map(encodeURIComponent).join("/");
  if (!URL.canParse(href, base)) return undefined;
  const url = new URL(href, base);
  if (!url.href.startsWith(ROOT))
    return /^(https?|mailto):$/.test(url.protocol) ? { url: url.href } : undefined;

  const steps = decoded(url.pathname.slice(1)).split("/");
  // A site that was built for a sub-path has that in front of its own paths.
  const starts = href.startsWith("/")
    ? [...steps.keys()].filter((at) => at < 2 || (at <= MAX_BASE_STEPS && steps[at]))
    : [0];
  const path = starts.flatMap((start) => filesFor(steps.slice(start).join("/"))).find(has);
  return path === undefined ? undefined : { path, anchor: decoded(url.hash.slice(1)) };
}

function filesFor(written: string): string[] {
  const folder = written.replace(/([^/])$/, "$1/");
  const stem = written.replace(/\/$|\.(html|md)$/, "");
  return [written, ...FOLDER_PAGES.map((page) => folder + page), `${stem}.html`, `${stem}.md`];
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
