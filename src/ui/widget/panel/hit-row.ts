import type { Hit, HitSection, Results } from "inkling-search";
import { type Child, element, icon, listIn } from "../../shared/dom.ts";
import { isRightToLeft } from "../labels/language.ts";
import type { Translator } from "../labels/translator.ts";
import { fromFirstMark, marked, spansOf, wordsOf } from "./marks.ts";
import { OPTION } from "./row-list.ts";
import { isSafeAddress } from "./safe-address.ts";
import { filledTemplate } from "./template.ts";

const SEPARATOR = " › ";
const CHEVRON = "m7 4 6 6-6 6";
const NOT_SHOWN_AS_TEXT = ["title", "image", "image_alt"];

interface Setting {
  results: Results;
  /** The page's version and language, where the list has several. */
  scope: string;
  host: Element;
  translator: Translator;
  onFollow(event: MouseEvent, section: HitSection): void;
}

/** A page, as a link to its best section, with links to its other matching sections beneath. */
export function hitRow(hit: Hit, { results, scope, host, translator, onFollow }: Setting): HTMLElement {
  const [best, ...others] = hit.sections as [HitSection, ...HitSection[]];
  const words = wordsOf(results, hit);
  const withWords = (text: string) => marked({ excerpt: text, marks: spansOf(words, text) });
  const line = (part: string, ...content: Child[]) => {
    const made = element("span", { part }, ...content);
    // `auto` goes by the first letter, which in a technical text is often that of a Latin name.
    const hasOwnScript = /[\u0590-\u08ff]/.test(made.textContent);
    made.dir = hasOwnScript && isRightToLeft(hit.language) ? "rtl" : "auto";
    return made.textContent ? made : undefined;
  };
  const link = (part: string, section: HitSection, ...content: Child[]) => {
    const made = element("a", { ...OPTION, part: `option ${part}`, href: section.url }, ...content);
    made.addEventListener("click", (event) => onFollow(event, section));
    made.addEventListener("auxclick", (event) => event.button === 1 && onFollow(event, section));
    return made;
  };

  const details = hit.details ?? {};
  const detailKeys =
    listIn(host, "details") ?? Object.keys(details).filter((key) => !NOT_SHOWN_AS_TEXT.includes(key));
  const texts: Record<string, (Node | string)[]> = {
    title: withWords(hit.title),
    section: withWords(headingOf(best, hit)),
    excerpt: marked(best),
    breadcrumbs: [hit.breadcrumbs?.join(SEPARATOR) ?? ""],
    details: withWords(detailKeys.flatMap((key) => details[key] || []).join(" · ")),
    scope: [scope],
    url: [hit.url],
  };
  const template = host.querySelector<HTMLTemplateElement>(":scope > template");
  const image = imageOf(hit, host.getAttribute("images"));
  const heading = line("heading", ...texts.section!);
  const content = template
    ? [filledTemplate(template, hit, texts, image, translator)]
    : [
        element(
          "span",
          { class: "lines" },
          line("breadcrumbs", ...texts.breadcrumbs!),
          element(
            "span",
            { class: "names" },
            line("title", ...texts.title!),
            ...(heading ? [" ", icon(CHEVRON), " ", heading] : []),
            " ",
            line("scope", scope),
          ),
          line("excerpt", ...texts.excerpt!),
          line("details", ...texts.details!),
        ),
        image && picture(image),
      ];

  const page = link("page", best, ...content);
  page.classList.toggle("usual", !template);

  // By meaning alone, every section of a page matches a little.
  const sections = others.filter(({ marks, title }) => marks.length > 0 || spansOf(words, title).length > 0);
  return element(
    "div",
    { part: hit.pinned ? "hit pinned" : "hit", role: "group", "aria-label": hit.title, lang: hit.language },
    page,
    ...sections.map((section) =>
      link(
        "section",
        section,
        line("heading", ...withWords(headingOf(section, hit) || hit.title)),
        line("excerpt", ...marked(fromFirstMark(section))),
      ),
    ),
  );
}

function headingOf({ headings }: HitSection, { title }: Hit): string {
  const own = headings.at(-1) ?? "";
  return own === title ? "" : own;
}

/** By default only from the page's own origin, so that searching tells no third party of it. */
function imageOf({ details, url }: Hit, allowed: string | null): string | undefined {
  const image = details?.image;
  if (!image || allowed === "off" || !isSafeAddress(image)) return undefined;
  return allowed === "all" || new URL(image).origin === new URL(url).origin ? image : undefined;
}

function picture(src: string): HTMLElement {
  const image = element("img", { part: "image", alt: "", loading: "lazy", src });
  // It keeps its room, or the rows beneath would move.
  image.addEventListener("error", () => image.classList.add("missing"));
  return image;
}
