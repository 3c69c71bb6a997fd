import { InklingSearch } from "../element.ts";
import { markIfFollowed } from "../passage/hand-over.ts";

// An app may import this while rendering on a server.
if (globalThis.customElements && !customElements.get("inkling-search")) {
  customElements.define("inkling-search", InklingSearch);
  markIfFollowed();
}
