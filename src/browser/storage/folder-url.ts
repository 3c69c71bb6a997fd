/** A folder's whole address, ending in a slash. By default, the folder of this script. */
export function folderUrl(url: string | URL | undefined): string {
  if (url === undefined) return import.meta.url.replace(/[^/]*([?#].*)?$/, "");
  const { href } = new URL(url, globalThis.document?.baseURI ?? location.href);
  return href.replace(/[?#].*/s, "").replace(/\/?$/, "/");
}
