import DOMPurify from "dompurify";

const words = (text: string) => text.split(/\s+/);

/** Text and its structure. Nothing here can run, submit, style or, once images have lost their `src`, load. */
const ALLOWED_TAGS =
  words(`a abbr acronym address article aside b bdi bdo big blockquote br caption center cite code col
  colgroup dd del details dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img input ins kbd li mark
  ol p pre q rp rt ruby s samp section small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u
  ul var wbr math mfrac mi mmultiscripts mn mo mover mpadded mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd
  mtext mtr munder munderover`);
const ALLOWED_ATTR = words(
  "alt checked class colspan dir display href id lang name open reversed rowspan scope src start title type width",
);

/** The elements belong to an inert document, in which nothing loads, until they are moved to the page. */
export function sanitise(html: string): DocumentFragment {
  const content = DOMPurify.sanitize(html, {
    ALLOWED_TAGS,
    ALLOWED_ATTR,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    // Anchors such as "name" or "location" are common, and in a shadow root they hide nothing of `document`.
    SANITIZE_DOM: false,
    RETURN_DOM_FRAGMENT: true,
  })!;
  for (const input of content.querySelectorAll("input")) {
    if (input.type === "checkbox")
      Object.assign(input, { disabled: true }).setAttribute("aria-label", "Done");
    else input.remove();
  }
  for (const element of content.querySelectorAll("[src]:not(img)")) element.removeAttribute("src");
  for (const element of content.querySelectorAll("[href]:not(a)")) element.removeAttribute("href");
  return content;
}
