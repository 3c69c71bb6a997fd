import type { Excerpt } from "inkling-search";
import type { Box } from "../box/box.ts";
import { emit, type WidgetEvents } from "../events.ts";
import { handOver } from "../passage/hand-over.ts";

/** Enough words to be the passage and no other place, and few enough to lie within one paragraph. */
const FRAGMENT_WORDS = 4;

/** What a click on a hit does besides following its link, which is left to the browser or the page's router. */
export function follow(
  box: Box,
  event: MouseEvent,
  choice: Omit<WidgetEvents["select"], "url" | "newTab">,
): void {
  const { section } = choice;
  const { url } = section;
  const newTab = event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1;
  if (!newTab) {
    box.dismiss();
    box.input.blur();
  }
  if (!emit(box.host, "select", { ...choice, url, newTab })) event.preventDefault();

  const marking = box.host.getAttribute("marking");
  if (marking === "off") return;
  // Another origin cannot read what this one stores.
  if (marking !== "fragment" && new URL(url).origin === location.origin) handOver(section);
  else if (!event.defaultPrevented) {
    const link = event.currentTarget as HTMLAnchorElement;
    link.href = withTextFragment(url, section);
    // The browser has read it by then, and a link that is copied later should be clean.
    setTimeout(() => link.setAttribute("href", url));
  }
}

/** An address at which the browser itself finds and marks the passage, or else goes to the anchor. */
function withTextFragment(url: string, { excerpt, marks }: Excerpt): string {
  const before = excerpt.slice(0, marks[0]?.[0] ?? 0);
  const sentence = excerpt
    .slice(before.search(/\S*$/))
    .replace(/^… /, "")
    .split(/(?<=[.!?…])\s|\s…/)[0]!;
  const words = sentence.split(" ").slice(0, marks.length > 0 ? FRAGMENT_WORDS : 2 * FRAGMENT_WORDS);
  const text = encodeURIComponent(words.join(" ").replace(/\p{Cs}/gu, "")).replaceAll("-", "%2D");
  return text ? `${url}${url.includes("#") ? "" : "#"}:~:text=${text}` : url;
}
