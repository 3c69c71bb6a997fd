/** The name under which a results page has the query in its address. */
export function queryParameter(host: Element): string {
  return host.getAttribute("parameter") || "q";
}
