/** The one script of a page that may be opened from a host or from disk. Defines the widget and `Inkling.openSite`. */

import type { openSite } from "inkling-search";
import { loadScript } from "inkling-search/internal";

type Library = { openSite: typeof openSite };

const beside = (name: string) => import.meta.url.replace(/[^/]*([?#].*)?$/, name);
const fromDisk = location.protocol === "file:" ? loadScript<Library>(beside("disk-search.js")) : undefined;
if (!fromDisk) import(/* @vite-ignore */ beside("widget.js"));

const Inkling: Library = {
  async openSite(...args) {
    const library: Library = await (fromDisk ?? import(/* @vite-ignore */ beside("inkling.js")));
    return library.openSite(...args);
  },
};
Object.assign(globalThis, { Inkling });
