/** Selectors that describe how site generators lay out a page. */

/** Where the content is. The first selector that matches wins, and the whole page is the last resort. */
export const CONTENT = [
  "main .vp-doc", // VitePress
  "main .theme-doc-markdown", // Docusaurus
  ".md-content__inner", // Material for MkDocs
  "[role=main] [itemprop=articleBody]", // Read the Docs, for Sphinx and MkDocs
  "main article.bd-article", // PyData, for Sphinx
  "main, [role=main]",
  "#VPContent", // VitePress's home page
];

/** Elements whose text is not the document's: it is not shown, or it only numbers a footnote. */
export const NOT_TEXT =
  "head, title, script, style, noscript, template, iframe, object, svg :is(desc, metadata), [role=doc-noteref], [role=doc-backlink]";

/** On a site's page, drawings and the values of controls are not text either. */
export const UNSEEN = `${NOT_TEXT}, svg, select, textarea`;

/** Never content. */
export const BOILERPLATE = [
  UNSEEN,
  "nav",
  "[role=navigation], [role=search], [role=banner], [role=contentinfo], inkling-search",
  // A button is a control, unless it is the text of an accordion's heading.
  "button:not(h1 *, h2 *, h3 *, h4 *, h5 *, h6 *)",
  // Tables of contents, and links to the neighbouring pages.
  ".toc, #toc, #table_of_contents, .toctree-wrapper, .contents.local, .contents.topic, .navheader, .navfooter",
  // Permalinks, and text that only a screen reader gets.
  ".headerlink, .header-anchor, .hash-link, .sr-only, .visually-hidden, .screen-reader-text",
  // What themes put around code and signatures.
  ".linenos, .lineno, .line-numbers-wrapper, [class*=language-] > .lang, .viewcode-link",
  ".md-content__button, .md-source-file, .md-feedback, .theme-doc-footer, .theme-edit-this-page",
].join();

/** Boilerplate only where no element marks the content, since inside the content these names mean other things. */
export const FRAME = [
  ":is(header, aside):not(article *, section *):not(:has(h1)), footer:not(article *, section *)",
  "#footer, body > .footer, #banner, #sidebar, .navbar, .breadcrumb, .breadcrumbs, .sphinxsidebar, .related",
  "ul.docnav, body > p#title", // DocBook through Publican
].join();

/** Error pages at the root, Sphinx themes' stray templates, and Docusaurus's list of posts. */
export const GENERATED_PATH =
  /^404(\/index)?\.html$|(^|\/)_static\/[^/]*macros\.html$|^blog\/archive(\/index)?\.html$/i;

/** Inline elements that a theme shows on lines of their own: the title of VitePress's home page. */
export const SHOWN_AS_BLOCK = "h1.heading > span";

/** Pages that only list other pages. */
export const GENERATED_INDEX = [
  ".genindextable, .genindex-jumpbox, .modindextable, .domainindex-table", // Sphinx
  "script[src$='searchtools.js']:not(:root:has([role=main] section, [role=main] .section, article section) *)",
  "#mkdocs-search-results:not(.modal *)",
  "body > div.index:has(.indexdiv)", // DocBook
  "html.blog-tags-list-page, html.blog-tags-post-list-page, html.blog-list-page", // Docusaurus
  "html.docs-tags-list-page, html.docs-tags-doc-list-page, html.search-page-wrapper",
].join();

/** What Pagefind also leaves out, and so an element marked as the body may be expected to. */
export const OUTSIDE_MARKED_BODY = "footer, form, label";

/** Images that do not picture the page. */
export const ORNAMENT = [
  "[class*=icon], [class*=emoji], [class*=logo], [class*=avatar], .icon > *, .math, .math *",
  "[src*='shields.io'], [src*='badge.'], [src*='/badge/'], [src*='/callouts/'], [src*='/icons/']",
  ".calloutlist *, pre *, :is(.note, .tip, .warning, .caution, .important) [alt^='[']", // DocBook
].join();

/** What stands among breadcrumbs without being one. */
export const NOT_A_CRUMB = [
  UNSEEN,
  "button, [aria-hidden=true], .sr-only, .visually-hidden, .dropdown-menu, .wy-breadcrumbs-aside",
].join();
