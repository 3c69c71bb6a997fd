/** The peers that load one prebuilt index. The same code builds it in Node and searches it in the page. */
import { create, insertMultiple, load, save, search } from "@orama/orama";
import lunr from "lunr";
import MiniSearch from "minisearch";

export interface PeerPage {
  id: string;
  title: string;
  text: string;
}

interface Peer {
  build(pages: PeerPage[]): unknown;
  /** Takes the JSON of what `build` gave, and gives a search for the ten best pages. */
  open(json: string): (query: string) => PeerPage[];
}

const MINISEARCH = { fields: ["title", "text"], storeFields: ["title", "text"] };
const schema = { title: "string", text: "string" } as const;

export const PEERS: Record<string, Peer> = {
  Lunr: {
    build: (pages) => ({
      pages,
      index: lunr(function () {
        this.field("title");
        this.field("text");
        for (const [id, page] of pages.entries()) this.add({ ...page, id });
      }),
    }),
    open(json) {
      const { pages, index } = JSON.parse(json);
      const loaded = lunr.Index.load(index);
      // `search` would throw on ordinary punctuation.
      return (text) =>
        loaded
          .query((query) => query.term(lunr.tokenizer(text), {}))
          .slice(0, 10)
          .map(({ ref }) => pages[ref]);
    },
  },
  MiniSearch: {
    build(pages) {
      const index = new MiniSearch(MINISEARCH);
      index.addAll(pages);
      return index;
    },
    open(json) {
      const index = MiniSearch.loadJSON(json, MINISEARCH);
      return (query) =>
        index.search(query, { prefix: true, fuzzy: 0.2 }).slice(0, 10) as unknown as PeerPage[];
    },
  },
  Orama: {
    build(pages) {
      const index = create({ schema, sort: { enabled: false } });
      insertMultiple(index, pages, pages.length);
      return save(index);
    },
    open(json) {
      const index = create({ schema, sort: { enabled: false } });
      load(index, JSON.parse(json));
      return (term) =>
        (search(index, { term }) as unknown as { hits: { document: PeerPage }[] }).hits.map(
          ({ document }) => document,
        );
    },
  },
};
