/** Runs in the browser: the same jobs for Inkling's collections, MiniSearch and Orama, each as its docs advise. */
import * as orama from "@orama/orama";
import { openDB } from "idb";
import MiniSearch from "minisearch";
import type { openCollection } from "../src/browser/index.ts";

export interface Note {
  id: string;
  title: string;
  text: string;
}

export interface Contender {
  /** Indexes the notes with their vectors, and stores the index. */
  build(notes: Note[]): Promise<void>;
  reopen(): Promise<void>;
  /** Each returns its number of hits. */
  byKeyword(query: string): Promise<number>;
  hybrid?(query: string): Promise<number>;
  /** Resolves once the change would survive a crash. */
  replace(note: Note): Promise<void>;
}

// Loaded before the clock starts, as the peers are. Its workers are not.
const LIBRARY = "/inkling/inkling.js";
const open: typeof openCollection = (await import(/* @vite-ignore */ LIBRARY)).openCollection;

const DIMENSIONS = 384;
const TOPICS = 200;

/** Made up, since embedding 100,000 chunks takes an hour: a topic's direction plus noise, both drawn from the text. */
export function vectorOf(text: string): number[] {
  const noise = (seed: number) => {
    let state = seed;
    return Array.from({ length: DIMENSIONS }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      return state / 2 ** 31;
    });
  };
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  const topic = noise(Math.imul(Math.abs(hash) % TOPICS, 0x9e3779b1));
  return noise(hash).map((value, at) => Math.round((value + topic[at]!) * 1e4) / 1e4);
}

const peerStore = () =>
  openDB("peer", 1, { upgrade: (database) => void database.createObjectStore("index") });
const get = async () => (await peerStore()).get("index", "index");

async function set(index: unknown): Promise<void> {
  const transaction = (await peerStore()).transaction("index", "readwrite", { durability: "strict" });
  await Promise.all([transaction.store.put(index, "index"), transaction.done]);
}

function inkling(): Contender {
  let notes: Awaited<ReturnType<typeof openCollection>>;
  const reopen = async () => {
    notes = await open("bench", {
      models: false,
      embedder: { id: "made up", embed: async (texts) => texts.map(vectorOf) },
    });
  };
  return {
    reopen,
    async build(all) {
      await reopen();
      for (let first = 0; first < all.length; first += 5000) await notes.put(all.slice(first, first + 5000));
      await Promise.all([notes.embedded(), notes.compact()]);
      await notes.close();
    },
    byKeyword: async (query) => (await notes.search(query, { upTo: "keyword" })).hits.length,
    hybrid: async (query) =>
      (await notes.search(query, { upTo: "model", vector: vectorOf(query) })).hits.length,
    replace: (note) => notes.put(note),
  };
}

function miniSearch(): Contender {
  const options = { fields: ["title", "text"], storeFields: ["title", "text"] };
  let index: MiniSearch<Note>;
  const save = () => set(JSON.stringify(index));
  return {
    async build(all) {
      index = new MiniSearch(options);
      index.addAll(all);
      await save();
    },
    async reopen() {
      index = MiniSearch.loadJSON(await get(), options);
    },
    byKeyword: async (query) => index.search(query).slice(0, 10).length,
    async replace(note) {
      index.replace(note);
      await save();
    },
  };
}

function oramaSearch(): Contender {
  const schema = { title: "string", text: "string", embedding: `vector[${DIMENSIONS}]` } as const;
  const index = orama.create({ schema, sort: { enabled: false } });
  const withVector = (note: Note) => ({ ...note, embedding: vectorOf(`${note.title}: ${note.text}`) });
  // Stored as it is, which is faster than JSON and has no limit on a string's length.
  const save = () => set(orama.save(index));
  return {
    async build(all) {
      for (const note of all) await orama.insert(index, withVector(note));
      await save();
    },
    reopen: async () => orama.load(index, await get()),
    byKeyword: async (term) => (await orama.search(index, { term })).hits.length,
    async hybrid(term) {
      const vector = { value: vectorOf(term), property: "embedding" };
      return (await orama.search(index, { mode: "hybrid", term, vector, similarity: 0.3 })).hits.length;
    },
    async replace(note) {
      await orama.update(index, note.id, withVector(note));
      await save();
    },
  };
}

export const CONTENDERS = { inkling, miniSearch, orama: oramaSearch };

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  if ((await work()) === 0) throw new Error("A query found nothing.");
  return performance.now() - start;
}
