import { decodePath } from "../../core/documents/addresses.ts";
import type { PageLocation } from "../../core/site/current-page.ts";

/** Those of this page, among the sites at these addresses. */
export function pageLocationIn(roots: readonly string[]): PageLocation {
  const here = location.href.replace(/[?#].*/s, "");
  return {
    lang: globalThis.document?.documentElement.lang ?? "",
    // The last slash makes `/v1` the folder that it stands for.
    paths: roots.map((root) =>
      `${here}/`.startsWith(root) ? `${decodePath(here.slice(root.length))}/` : undefined,
    ),
  };
}
