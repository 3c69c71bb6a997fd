import { InklingSearch } from "../element.ts";

if (!customElements.get("inkling-search")) customElements.define("inkling-search", InklingSearch);
