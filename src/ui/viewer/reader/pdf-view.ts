import { openPdf } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import { element } from "../../shared/dom.ts";
import { pointLink } from "./link.ts";
import { clearMarks, markHit } from "./mark.ts";
import type { DocumentView, ViewSource } from "./view.ts";

/** Pages are painted this far ahead of the screen, and their pixels are freed beyond it. */
const PAINTED_MARGIN = "150% 0px";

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
    const page = element("div", { class: "pdf-page", role: "group", "aria-label": `Page ${at + 1}` });
    page.style.aspectRatio = String(pdf.aspectRatio);
    return page;
  });
  body.replaceChildren(...pages);

  const paintings = new Map<HTMLElement, Promise<void>>();
  /** It keeps its text, in which the marks are. */
  let markedPage: HTMLElement | undefined;
  const paint = async (page: HTMLElement) => {
    const width = page.clientWidth;
    const { canvas, text, links } = await pdf.draw(pages.indexOf(page) + 1, width);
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
  const painted = (page: HTMLElement) => {
    const showCause = (error: unknown) =>
      page.replaceChildren(`This page cannot be shown. ${messageOf(error)}`);
    if (!paintings.has(page)) paintings.set(page, paint(page).catch(showCause));
    return paintings.get(page)!;
  };

  const nearby = new IntersectionObserver(
    async (entries) => {
      for (const { target, isIntersecting } of entries) {
        const page = target as HTMLElement;
        const painting = paintings.get(page);
        if (isIntersecting) painted(page);
        else if (painting && page !== markedPage && paintings.delete(page))
          painting.then(() => paintings.has(page) || page.replaceChildren());
      }
    },
    { root: document.querySelector("main"), rootMargin: PAINTED_MARGIN },
  );
  for (const page of pages) nearby.observe(page);
  const resized = new ResizeObserver(() =>
    body.style.setProperty("--page-width", String(pages[0]!.clientWidth)),
  );
  resized.observe(body);
  signal.addEventListener("abort", () => {
    nearby.disconnect();
    resized.disconnect();
    pdf.close();
  });

  return {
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
      return markHit(page, place) ?? page;
    },
  };
}
