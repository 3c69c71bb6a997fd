import { hrefOf } from "../route.ts";
import type { Docs } from "./open-set.ts";

/** Points a document's link at the viewer's own address for its target, or at the web in a new tab, or nowhere. */
export function pointLink(link: Element, href: string, docs: Docs, from: string): void {
  const target = docs.files.target(href, { id: from });
  if (!target) link.removeAttribute("href");
  else if ("path" in target) {
    // The search is added when the link is followed, by when it may be another.
    const page = `${docs.id}/${target.path}`;
    link.setAttribute("href", hrefOf({ page, at: target.anchor, q: undefined, in: undefined }));
  } else Object.assign(link, { href: target.url, target: "_blank", rel: "noopener noreferrer" });
}
