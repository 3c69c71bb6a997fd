import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { chunksOf } from "../src/core/documents/chunks.ts";
import { readPages } from "../src/node/indexer/pages/pages.ts";
import type { Note } from "./collection-page.ts";

const MANUAL = "/usr/share/doc/linux-doc-6.1/html";
const KEPT = ".cache/bench/linux-notes.json";

/** Notes of one chunk each, spread over the whole manual. Past its end they repeat, with their lines reversed. */
export function linuxNotes(count: number): Note[] {
  if (!existsSync(KEPT)) {
    const chunks = readPages(MANUAL, {})
      .documents.flatMap(chunksOf)
      .filter(({ text }) => text.length > 100);
    mkdirSync(".cache/bench", { recursive: true });
    writeFileSync(KEPT, JSON.stringify(chunks.map(({ page, text }) => [page.title, text])));
  }
  const texts: [string, string][] = JSON.parse(readFileSync(KEPT, "utf8"));
  return Array.from({ length: count }, (_, at) => {
    const [title, text] = texts[(at * 7919) % texts.length]!;
    return {
      id: `note-${at}`,
      title,
      text: at < texts.length ? text : text.split("\n").reverse().join("\n"),
    };
  });
}
