/** A folder's whole address, ending in a slash. By default, the folder of this script. */
export function folderUrl(url: string | URL | undefined): string {
  if (url === undefined) return import.meta.url.replace(/[^/]*([?#].*)?$/, "");
  const { protocol, host, pathname } = new URL(url, globalThis.document?.baseURI ?? location.href);
  // Without the page's user name and password, which `fetch` refuses. On disk, `origin` may be "null".
  return `${protocol}//${host}${pathname.replace(/\/?$/, "/")}`;
}
