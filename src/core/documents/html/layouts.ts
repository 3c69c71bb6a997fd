/** What HTML, ARIA and common use say of a page's parts. The rest is learnt from the site, in `node/indexer/template`. */

export const CONTENT = "main, [role=main]";

/** Elements whose text is not the document's. */
export const NOT_TEXT =
  "head, title, script, style, noscript, template:not([shadowrootmode]), iframe, noframes, object, svg :is(desc, metadata)";

/** On a site's page, drawings and the values of controls are not text either. */
export const UNSEEN = `${NOT_TEXT}, svg, select, textarea`;

/** Never content. */
export const BOILERPLATE = [
  UNSEEN,
  "nav, [role=navigation], [role=search], [role=banner], [role=contentinfo], inkling-search",
  ".toc, #toc, .breadcrumb, .breadcrumbs",
  // A highlighter's label for a block of code.
  "[class*=language-] > .lang",
].join();

/** Boilerplate only where no element marks the content, since inside the content these names mean other things. */
export const FRAME = "footer:not(article *, section *), #footer, body > .footer, #banner, #sidebar, .navbar";

/** The same, unless only a few pages have one like it. */
export const ASIDE = ":is(header, aside):not(article *, section *):not(:has(h1))";

/** The page that hosts show for a missing one. */
export const ERROR_PATH = /^(?:([^/]+)\/)?404(?:\/index)?\.html$/i;

/** What Pagefind also leaves out, and so an element marked as the body may be expected to. */
export const OUTSIDE_MARKED_BODY = "footer, form, label";

/** Images that do not picture the page. */
export const ORNAMENT = [
  "[class*=icon], [class*=emoji], [class*=logo], [class*=avatar], .icon > *, .math, .math *, pre *, [alt^='[']",
  "[src*='shields.io'], [src*='badge.'], [src*='/badge/'], [src*='/callouts/'], [src*='/icons/']",
].join();

/** What stands among breadcrumbs without being one. */
export const NOT_A_CRUMB = `${UNSEEN}, button, [aria-hidden=true], .dropdown-menu, [class*=aside]`;
