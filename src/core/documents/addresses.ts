/** Between the paths of a site's files and the addresses that lead to them. */
import { unescape as unescapePath } from "node:querystring";
import type { LinkStyle } from "../../node/config/config.ts";

/** Stands for the site's root while an address is resolved. */
const SITE = "https://site.invalid/";

/** A page's address from the site's root. */
export function urlOf(id: string, style: LinkStyle = "slash"): string {
  const short = style === "file" ? id : id.replace(/(^|\/)index\.html$/, "$1");
  return encodePath(style === "bare" ? short.replace(/\/$|(?<=[^/])\.html$/, "") : short);
}

/** Encoding also keeps a file named `javascript:…` from being read as a scheme. */
function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** Where an address is written. */
export interface Place {
  id: string;
  /** The page's `<base>`. */
  base?: string;
}

/** A site's files, for finding the one that an address means. */
export class Addresses {
  private readonly files: Map<string, string>;

  constructor(paths: readonly string[]) {
    this.files = new Map(paths.map((path) => [path.normalize(), path]));
  }

  /** The page that a link leads to, in any link style and on any host. */
  page(href: string, from: Place = { id: "" }): string | undefined {
    const url = resolve(href, from);
    return url && this.find(url, isAnchored(href, from), (path) => this.pageAt(path));
  }

  /** The page of a folder, or the one at a path without its extension. */
  pageAt(path: string): string | undefined {
    const bare = path.replace(/\/$/, "");
    const endings = [".html", ".htm", ".xhtml"];
    const paths = [
      bare,
      ...endings.map((ending) => `${bare && `${bare}/`}index${ending}`),
      ...endings.map((ending) => bare + ending),
    ];
    return paths.map((each) => this.files.get(each.normalize())).find(Boolean);
  }

  /** An image's address: whole if it is on the web, from the site's root if it is in the site, and otherwise none. */
  image(src: string, from: Place): string | undefined {
    const url = resolve(src, from);
    if (!url?.href.startsWith(SITE)) return url?.href;
    const file = this.find(url, isAnchored(src, from), (path) => this.files.get(path.normalize()));
    return encodePath(file ?? stepsOf(url).join("/")) + url.search;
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

function resolve(href: string, { id, base = "" }: Place): URL | undefined {
  const url = URL.parse(href, URL.parse(base, SITE + encodePath(id))?.href);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function isAnchored(href: string, { base = "" }: Place): boolean {
  return [href, base].some((address) => /^\s*(\/|https?:)/i.test(address));
}

function stepsOf({ pathname }: URL): string[] {
  return unescapePath(pathname).split("/").filter(Boolean);
}
