/** The widget and the engine as one classic script. */
import "../../widget/entries/widget.ts";
import { openSite } from "./open-site.ts";

Object.assign(document.currentScript!, { data: { openSite } });
