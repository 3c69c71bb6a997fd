/** Between the paths of a site's files and the addresses that lead to them. */
import { attempt } from "../util/attempt.ts";

export const LINK_STYLES = ["slash", "bare", "file"] as const;
export type LinkStyle = (typeof LINK_STYLES)[number];

/** Stands for the site's root while an address is resolved. It is never requested. */
export const SITE_ROOT = "https://site.invalid/";
/** What may follow a path to name a page's file, likeliest first. */
const AS_FOLDER = ["/index.html", "/index.htm", "/index.xhtml", "/index.md", "/README.md", "/readme.md"];
const AS_FILE = [".html", ".htm", ".xhtml", ".md"];

/** A page's address from the site's root. */
export function urlOf(id: string, style: LinkStyle = "slash"): string {
  const short = style === "file" ? id : id.replace(/(^|\/)index\.html$/, "$1");
  return encodePath(style === "bare" ? short.replace(/\/$|(?<=[^/])\.html$/, "") : short);
}

/** Encoding also keeps a file named `javascript:…` from being read as a scheme. */
function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** Leaves alone a `%` that starts no escape, as hosts do. */
export function decodePath(path: string): string {
  return path.includes("%")
    ? new URLSearchParams(`=${path.replace(/[+&]/g, encodeURIComponent)}`).get("")!
    : path;
}

/** Where an address is written. */
export interface Referrer {
  id: string;
  /** The page's `<base>`. */
  base?: string;
}

/** A file of the site, or a place outside it. `isGuess` where the file was found only by dropping leading folders. */
export type LinkTarget = { path: string; anchor: string; isGuess?: true } | { url: string };

/** A site's files, for finding the one that an address means. */
export class Addresses {
  private readonly files: Map<string, string>;

  /** `roots` are where the site is deployed, as its own links have it: `/docs/` or `https://example.org/docs/`. */
  constructor(
    paths: Iterable<string>,
    private readonly roots: readonly string[] = [],
  ) {
    this.files = new Map(Array.from(paths, (path) => [path.normalize(), path]));
  }

  has(path: string): boolean {
    return this.files.get(path.normalize()) === path;
  }

  /** Where a link leads, in any link style: to a file of the site, to the web or to a mailbox, or nowhere. */
  target(href: string, from: Referrer): LinkTarget | undefined {
    const url = this.resolve(href, from);
    if (!url?.href.startsWith(SITE_ROOT))
      return url && /^(https?|mailto):$/.test(url.protocol) ? { url: url.href } : undefined;
    const mayHaveBase = isRooted(href, from);
    const exact =
      this.pageAt(stepsOf(url).join("/")) ?? (mayHaveBase ? undefined : this.fromBareFolder(href, from));
    // One folder from the root may be the one that the site is deployed under.
    const isHome = mayHaveBase && /^\/[^/]+\/$/.test(url.pathname);
    const path =
      exact ??
      this.find(url, mayHaveBase, (path) => this.pageAt(path)) ??
      (isHome ? this.pageAt("") : undefined);
    if (path === undefined) return undefined;
    return { path, anchor: decodePath(url.hash.slice(1)), ...(exact === undefined && { isGuess: true }) };
  }

  /** The page that a link leads to, on any host. */
  page(href: string, from: Referrer = { id: "" }): string | undefined {
    const url = this.resolve(href, from);
    return isWeb(url) ? this.find(url, isRooted(href, from), (path) => this.pageAt(path)) : undefined;
  }

  /** The file at a path, the page of a folder, or a page that has another extension or none. */
  pageAt(path: string): string | undefined {
    const bare = path.replace(/\/$/, "").normalize();
    if (this.files.has(bare)) return this.files.get(bare);
    const stem = bare.replace(/\.(x?html?|md)$/, "");
    const endings = stem === bare ? [...AS_FOLDER, ...AS_FILE] : [...AS_FILE, ...AS_FOLDER];
    return endings.map((ending) => this.files.get((stem + ending).replace(/^\//, ""))).find(Boolean);
  }

  /** An image's address: whole if it is on the web, from the site's root if it is in the site, and otherwise none. */
  image(src: string, from: Referrer): string | undefined {
    const url = resolve(src, from);
    if (!url?.href.startsWith(SITE_ROOT)) return isWeb(url) ? url.href : undefined;
    const file = this.find(url, isRooted(src, from), (path) => this.files.get(path.normalize()));
    return encodePath(file ?? stepsOf(url).join("/")) + url.search;
  }

  /** The roots that an address from a host's root would have, if it led to a page of the site. */
  rootsOf(href: string): { root: string; path: string }[] {
    const url = isRooted(href, { id: "" }) && resolve(href, { id: "" });
    if (!url || !isWeb(url) || url.pathname.endsWith(".md")) return [];
    const steps = url.pathname.split("/").filter(Boolean);
    return [...steps, ""].flatMap((_, at) => {
      const path = this.pageAt(decodePath(steps.slice(at).join("/")));
      return path === undefined ? [] : { root: [originOf(url), ...steps.slice(0, at), ""].join("/"), path };
    });
  }

  private resolve(href: string, from: Referrer): URL | undefined {
    const url = resolve(href, from);
    if (!url || !isRooted(href, from)) return url;
    const address = originOf(url) + url.pathname;
    const root = this.roots.find((root) => `${address}/`.startsWith(root));
    return root ? new URL(SITE_ROOT + address.slice(root.length) + url.hash) : url;
  }

  /** On a page that is served as `/guide`, relative links start a folder higher than its file. */
  private fromBareFolder(href: string, { id }: Referrer): string | undefined {
    const url = id.endsWith("/index.html") && resolve(href, { id: id.slice(0, -"/index.html".length) });
    return url ? this.pageAt(stepsOf(url).join("/")) : undefined;
  }

  /** An address from the host's root may start with folders that the site is deployed under. */
  private find(url: URL, mayHaveBase: boolean, lookUp: (path: string) => string | undefined) {
    const steps = stepsOf(url);
    for (let skipped = 0; skipped === 0 || (mayHaveBase && skipped < steps.length); skipped++) {
      const found = lookUp(steps.slice(skipped).join("/"));
      if (found) return found;
    }
    return undefined;
  }
}

function resolve(href: string, { id, base }: Referrer): URL | undefined {
  const page = SITE_ROOT + encodePath(id);
  return attempt(() => new URL(href, base ? attempt(() => new URL(base, page)) : page));
}

function isWeb(url: URL | undefined): url is URL {
  return !!url && /^https?:$/.test(url.protocol);
}

function isRooted(href: string, { base = "" }: Referrer): boolean {
  return [href, base].some((address) => /^\s*(\/|https?:)/i.test(address));
}

function stepsOf({ pathname }: URL): string[] {
  return decodePath(pathname).split("/").filter(Boolean);
}

/** "" for an address that names no host. */
function originOf(url: URL): string {
  return url.href.startsWith(SITE_ROOT) ? "" : url.origin;
}
