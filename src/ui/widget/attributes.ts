import { folderUrl } from "inkling-search/internal";
import { listIn } from "../shared/dom.ts";

/** The name under which a results page has the query in its address. */
export function queryParameter(host: Element): string {
  return host.getAttribute("parameter") || "q";
}

export function bundlesOf(host: Element): string[] {
  const named = listIn(host, "bundle");
  return (named?.length ? named : [undefined]).map(folderUrl);
}
