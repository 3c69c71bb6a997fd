import { kindOf, nameOf } from "inkling-search/files";
import { element } from "../../shared/dom.ts";
import { articleView } from "./article-view.ts";
import css from "./document.css?inline";
import { offerDownload } from "./download.ts";
import { pdfView } from "./pdf-view.ts";
import type { DocumentView, ViewSource } from "./view.ts";

const styles = new CSSStyleSheet();
styles.replaceSync(css);

/** Shows a file in a shadow root of `host`, where its ids and classes cannot meet the app's. */
export async function openView(host: HTMLElement, source: ViewSource): Promise<DocumentView> {
  const { docs, path, signal } = source;
  if (!docs.files.has(path)) throw new Error(`There is no page at “${path}”.`);
  const kind = kindOf(path);
  const file = await docs.read(path);
  const html = kind === "html" || kind === "markdown" || kind === "text" ? await file.text() : undefined;
  signal.throwIfAborted();

  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const body = element("div", { class: `body ${kind}`, dir: "auto" });
  root.adoptedStyleSheets = [styles];
  root.replaceChildren(body);
  if (kind === "pdf") return pdfView(file, body, source);
  if (html !== undefined) return articleView(html, body, source);
  if (kind === "image")
    return articleView(`<img alt="" src="./${encodeURIComponent(nameOf(path))}">`, body, source);

  const onclick = () => offerDownload(file, nameOf(path));
  body.append(Object.assign(element("button", {}, `Download ${nameOf(path)}`), { onclick }));
  return { outline: [], locate: async () => undefined };
}
