export type FileKind = "html" | "markdown" | "text" | "pdf" | "image" | "zip" | "other";

/** An entry of a PDF's outline. Kept here so that its published declaration needs nothing of pdf.js. */
export interface Bookmark {
  title: string;
  /** From 1. */
  page: number;
  /** From 0. */
  depth: number;
}

const IMAGE_TYPES = new Map(
  Object.entries({
    avif: "image/avif",
    bmp: "image/bmp",
    gif: "image/gif",
    jpeg: "image/jpeg",
    jpg: "image/jpeg",
    png: "image/png",
    svg: "image/svg+xml",
    webp: "image/webp",
  }),
);

const EXTENSIONS: [FileKind, string[]][] = [
  ["html", ["html", "htm", "xhtml"]],
  ["markdown", ["md", "markdown", "mdown", "mkd", "mdx"]],
  ["text", ["txt", "text", "rst", "adoc", "log"]],
  ["pdf", ["pdf"]],
  ["zip", ["zip"]],
  ["image", [...IMAGE_TYPES.keys()]],
];

/** By the name alone. */
export function kindOf(path: string): FileKind {
  return EXTENSIONS.find(([, extensions]) => extensions.includes(extensionOf(path)))?.[0] ?? "other";
}

export function imageTypeOf(path: string): string | undefined {
  return IMAGE_TYPES.get(extensionOf(path));
}

/** Dot-files, and the folders that tools leave among documents. */
export function isHidden(path: string): boolean {
  return /(^|\/)(\.|(node_modules|__MACOSX)(\/|$))/.test(path);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
