/** The widget and the engine as one classic script. */
import "../widget.ts";
import { openSite } from "../../../browser/disk/open-site.ts";

Object.assign(document.currentScript!, { data: { openSite } });
