import { openPdf } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import { element } from "../../shared/dom.ts";
import { readingPane } from "./arrive.ts";
import { pointLink } from "./link.ts";
import { clearMarks, markHit } from "./mark.ts";
import type { DocumentView, ViewSource } from "./view.ts";

/** Pages are painted this far ahead of the screen, and their pixels are freed beyond it. */
const PAINTED_MARGIN = "150% 0px";
/** In pixels. Print that would be smaller than the first, as on a phone, is enlarged to the second. */
const PRINT_SIZES = { least: 9, legible: 12 };
/** A drawing's tiny labels are no reason to open it wider than this. */
const WIDEST_OPENING = 1000;

/** Lays out a PDF in `body`, as a column of pages that are painted when they come near. */
export async function pdfView(
  file: Blob,
  body: HTMLElement,
  { docs, path, signal }: ViewSource,
): Promise<DocumentView> {
  const pdf = await openPdf(file);
  if (signal.aborted) await pdf.close();
  signal.throwIfAborted();
  const pages: HTMLElement[] = Array.from({ length: pdf.pageCount }, (_, at) => {
    const page = element("div", {
      class: "pdf-page",
      role: "group",
      "aria-label": `Page ${at + 1}`,
      tabindex: "-1",
    });
    page.style.aspectRatio = String(pdf.aspectRatio);
    return page;
  });
  body.replaceChildren(...pages);

  const paintings = new Map<HTMLElement, { width: number; done: Promise<void> }>();
  const near = new Set<HTMLElement>();
  /** It keeps its text, in which the marks are. */
  let markedPage: HTMLElement | undefined;
  const paint = async (page: HTMLElement, width: number) => {
    const { canvas, text, links } = await pdf.draw(pages.indexOf(page) + 1, width);
    // The text and the links grow with the page, and may hold marks or the focus.
    const earlier = page.querySelector("canvas");
    if (earlier) return earlier.replaceWith(canvas);
    const anchors = links.map(({ href, box }) => {
      const link = element("a", { "aria-label": href });
      const [left, top, width, height] = box.map((share) => `${100 * share}%`);
      Object.assign(link.style, { left, top, width, height });
      pointLink(link, href, docs, path);
      return link;
    });
    page.style.aspectRatio = String(canvas.width / canvas.height);
    page.style.setProperty("--drawn-width", String(width));
    page.replaceChildren(canvas, text, ...anchors);
  };
  /** Paints a page, and again once it is wider than it was painted. */
  const painted = (page: HTMLElement) => {
    const [width, last] = [page.clientWidth, paintings.get(page)];
    if (last && last.width >= width) return last.done;
    const done: Promise<void> = Promise.resolve(last?.done)
      .then(() => (paintings.get(page)?.done === done ? paint(page, width) : undefined))
      .catch((error) => page.replaceChildren(`This page cannot be shown. ${messageOf(error)}`));
    paintings.set(page, { width, done });
    return done;
  };
  const free = async (page: HTMLElement) => {
    await paintings.get(page)?.done;
    if (near.has(page) || page === markedPage || !paintings.delete(page)) return;
    // Or the keys would no longer scroll.
    if (page.matches(":focus-within")) readingPane().focus({ preventScroll: true });
    page.replaceChildren();
  };

  const nearby = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const page = target as HTMLElement;
        near[isIntersecting ? "add" : "delete"](page);
        (isIntersecting ? painted : free)(page);
      }
    },
    { root: readingPane(), rootMargin: PAINTED_MARGIN },
  );
  for (const page of pages) nearby.observe(page);
  const resized = new ResizeObserver(() => {
    body.style.setProperty("--page-width", String(body.clientWidth));
    for (const page of near) painted(page);
  });
  resized.observe(body);
  signal.addEventListener("abort", () => {
    nearby.disconnect();
    resized.disconnect();
    pdf.close();
  });

  const { size, margin } = pdf.print ?? { size: 1, margin: 0 };
  const isTiny = size * body.clientWidth < PRINT_SIZES.least;
  return {
    print: {
      margin,
      legibleWidth: isTiny ? Math.round(Math.min(PRINT_SIZES.legible / size, WIDEST_OPENING)) : 0,
    },
    outline: pdf.bookmarks.flatMap(({ title, page, depth }) => {
      const element = pages[page - 1];
      return element ? { title, depth, anchor: `page=${page}`, element } : [];
    }),
    async locate(place) {
      clearMarks();
      markedPage = pages[Number(/^page=(\d+)/.exec(place.at ?? "")?.[1]) - 1];
      const page = markedPage;
      if (!page) return undefined;
      await painted(page);
      // Another page may have been asked for meanwhile.
      if (page !== markedPage) return undefined;
      return markHit(page, place) ?? page;
    },
  };
}
