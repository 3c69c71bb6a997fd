import { showImage } from "./images.ts";
import { pointLink } from "./link.ts";
import { markHit } from "./mark.ts";
import { sanitise } from "./sanitise.ts";
import type { DocumentView, ViewSource } from "./view.ts";

const ASIDES = ".note, .tip, .warning, .caution, .important, .admonition, .toc";

/** Lays out a page's HTML in `body`. */
export async function articleView(
  html: string,
  body: HTMLElement,
  source: ViewSource,
): Promise<DocumentView> {
  const content = sanitise(html);
  for (const link of content.querySelectorAll("a[href]"))
    pointLink(link, link.getAttribute("href")!, source.docs, source.path);
  const images = Promise.all(
    Array.from(content.querySelectorAll("img"), (image) => showImage(image, source)),
  );
  for (const table of content.querySelectorAll("table")) {
    const frame = Object.assign(document.createElement("div"), { className: "wide" });
    table.replaceWith(frame);
    frame.append(table);
  }
  body.replaceChildren(content);
  // Safari and older Chromes let no key scroll what cannot take the focus.
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries)
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
  });
  for (const frame of body.querySelectorAll("pre, .wide")) sizes.observe(frame);
  source.signal.addEventListener("abort", () => sizes.disconnect());

  const headings = [...body.querySelectorAll("h1, h2, h3, h4")].filter(
    (heading) => textOf(heading) && !heading.closest(ASIDES),
  );
  const [first, ...others] = headings;
  // DocBook titles a page with whatever level the section had in the book.
  const isTitle = first?.matches("h1, .title, .refnamediv > *");
  if (isTitle) first!.classList.add("page-title");
  const listed = isTitle ? others : headings;
  const levels = [...new Set(listed.map(({ tagName }) => tagName))].sort();
  return {
    title: first && textOf(first),
    outline: listed
      .map((element, at) => {
        element.id ||= `heading-${at + 1}`;
        return {
          element,
          title: textOf(element),
          anchor: element.id,
          depth: levels.indexOf(element.tagName),
        };
      })
      .filter(({ depth }) => depth < 2),
    async locate(place) {
      const name = CSS.escape(place.at ?? "");
      const anchor = (name && body.querySelector(`#${name}, a[name=${name}]`)) || undefined;
      const marked = markHit(body, place, anchor);
      const target = marked?.startContainer.parentElement ?? anchor;
      for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details"))
        fold.open = true;
      // They move what is below them.
      await images;
      return marked ?? anchor;
    },
  };
}

function textOf(element: Element): string {
  return element.textContent!.replace(/\s+/g, " ").trim();
}
