/** The widget and the engine as one classic script. */
import { openDiskSite } from "inkling-search/internal";
import { defineWidget } from "../element.ts";

defineWidget(openDiskSite);
Object.assign(document.currentScript!, { data: { openSite: openDiskSite } });
