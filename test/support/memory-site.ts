import { rulesIn } from "../../src/core/analysis/analysers.ts";
import { Site } from "../../src/core/site/site.ts";
import { SiteEngines } from "../../src/core/site/site-engines.ts";
import { buildIndex } from "../../src/node/indexer/bundle/build-index.ts";
import { byLanguage } from "../../src/node/indexer/bundle/page-languages.ts";

/** A page for each text, `[title, text]` or part of a document, named A, B, C and so on. */
export function documentsOf(pages, language) {
  return pages.map((page, at) => {
    const { text = "", ...rest } =
      typeof page === "string"
        ? { text: page }
        : Array.isArray(page)
          ? { title: page[0], text: page[1] }
          : page;
    const id = rest.id ?? String.fromCharCode(65 + at);
    return { id, url: id, title: "", language, sections: [{ headings: [], anchor: "", text }], ...rest };
  });
}

/** A keyword index of these pages, in memory. `reading` is the `lang` of the page that searches. */
export async function siteOf(pages, { language = "en", reading = "", ...curation } = {}) {
  const folders = new Map();
  const indexes = [];
  for (const [key, documents] of byLanguage(documentsOf(pages, language)))
    indexes.push((await buildIndex(documents, key, undefined, curation)).serialise(1, folders));
  return siteOn(sourceOf(indexes, folders), reading);
}

export function sourceOf(indexes, folders) {
  return {
    manifest: { indexes },
    resolve: (url) => url,
    rules: rulesIn,
    async read(name) {
      const [, folder, number] = /^(.*)\/(\d+)\.bin$/.exec(name);
      return folders.get(folder)[number];
    },
  };
}

export async function siteOn(source, reading = "") {
  const engines = new SiteEngines().open([source]);
  const bundle = {
    manifests: [source.manifest],
    pageLocation: () => ({ lang: reading, paths: [] }),
    engines: (run) => run(engines),
  };
  const site = await Site.open(async () => bundle, {}, {});
  const search = (query, options) => site.search(query, { upTo: "keyword", limit: 100, ...options });
  const ids = async (...args) => (await search(...args)).hits.map(({ id }) => id).join("");
  return { site, source, search, ids };
}

/** What the first hit's excerpt marks. */
export function marksOf({ hits: [{ excerpt, marks }] }) {
  return marks.map((mark) => excerpt.slice(...mark));
}

/** Each is long enough for its language to be recognised. */
export const GERMAN =
  "Die Pakete werden über das Netz geladen, und danach müssen sie auf dem Rechner eingerichtet werden.";
export const ENGLISH =
  "The packages are fetched over the network, and after that they have to be set up on the machine.";
export const RUSSIAN =
  "Пакеты загружаются по сети, после чего их нужно настроить на этой машине и проверить.";
