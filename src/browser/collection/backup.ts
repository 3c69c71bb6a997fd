/**
 * A collection as one file of JSON Lines: a header, a line for each document, and a count that shows that the file
 * is whole. Beside the count are the ids of the documents whose revision is a number of the app's own.
 */
import { metadataFromJson, metadataToJson } from "../../core/documents/metadata.ts";
import { badInput, InklingError, messageOf } from "../../core/errors.ts";
import { type CollectionDocument, checkedDocument } from "./document.ts";
import type { CarriedVectors, Writer } from "./storage/writer.ts";

const BACKUP_FORMAT = 1;
const EXPORT_DOCUMENTS = 200;
/** In characters of the file. Each batch is one write. */
const IMPORT_BATCH = 4_000_000;

interface Line extends Omit<CollectionDocument, "metadata"> {
  metadata?: object;
  /** Base64 of each chunk's int8 vector, or null where it had none. */
  vectors?: Omit<CarriedVectors, "vectors"> & { chunks: (string | null)[] };
}

export interface Batch {
  documents: CollectionDocument[];
  carried?: CarriedVectors;
}

export function exportStream(
  documentsAfter: Writer["documentsAfter"],
): ReadableStream<Uint8Array<ArrayBuffer>> {
  let [last, count] = ["", 0];
  const ownRevisions: string[] = [];
  const encode = (...lines: object[]) =>
    new TextEncoder().encode(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return new ReadableStream({
    start: (stream) => stream.enqueue(encode({ inklingCollection: BACKUP_FORMAT })),
    async pull(stream) {
      const { documents, carried, own } = await documentsAfter(last, EXPORT_DOCUMENTS);
      ownRevisions.push(...own);
      const lines = documents.map((document): Line => {
        const chunks = carried?.vectors
          .get(document.id)
          ?.map((vector) => (vector ? btoa(String.fromCharCode(...new Uint8Array(vector))) : null));
        const vectors = carried &&
          chunks && { embedder: carried.embedder, analyser: carried.analyser, chunks };
        return { ...document, metadata: document.metadata && metadataToJson(document.metadata), vectors };
      });
      [last, count] = [documents.at(-1)?.id ?? last, count + documents.length];
      stream.enqueue(lines.length > 0 ? encode(...lines) : encode({ documents: count, ownRevisions }));
      if (lines.length === 0) stream.close();
    },
  });
}

/** Reads the whole file for faults, and gives the ids that its last line lists. */
export async function checkBackup(file: Blob): Promise<Set<string> | undefined> {
  for (const batches = readBackup(file); ; ) {
    const { done, value } = await batches.next();
    if (done) return Array.isArray(value) ? new Set(value) : undefined;
  }
}

/** Throws at the first fault, and at the end if the file is cut short. */
export async function* readBackup(file: Blob): AsyncGenerator<Batch, unknown> {
  let ownRevisions: unknown;
  let batch: Batch = { documents: [] };
  let [number, size, count] = [0, 0, 0];
  let [hasHeader, hasEnd] = [false, false];
  const refuse = (cause: string) => badInput(`The file cannot be imported. ${cause}`);
  for await (const text of linesOf(file)) {
    number++;
    if (!text.trim()) continue;
    if (!hasHeader) {
      const format = Number(/^\s*\{\s*"inklingCollection"\s*:\s*(\d+)/.exec(text)?.[1]);
      if (format > BACKUP_FORMAT)
        throw new InklingError("newer-format", "The file was exported by a newer Inkling. Update the app.");
      if (format !== BACKUP_FORMAT) throw refuse("It is not an export of a collection.");
      hasHeader = true;
      continue;
    }
    try {
      if (hasEnd) throw new Error("It comes after the end.");
      const line = JSON.parse(text);
      hasEnd = line.id === undefined && line.documents !== undefined;
      if (hasEnd && line.documents !== count)
        throw new Error(`It counts ${line.documents} documents, and there are ${count}.`);
      if (hasEnd) ownRevisions = line.ownRevisions;
      else addLine(batch, line);
    } catch (error) {
      throw refuse(`Line ${number}: ${messageOf(error)}`);
    }
    count++;
    size += text.length;
    if (size < IMPORT_BATCH) continue;
    yield batch;
    [batch, size] = [{ documents: [] }, 0];
  }
  if (!hasEnd) throw refuse(hasHeader ? "It is cut short." : "It is empty.");
  if (batch.documents.length > 0) yield batch;
  return ownRevisions;
}

function addLine(batch: Batch, { vectors, metadata, ...rest }: Line): void {
  const document = checkedDocument({ ...rest, metadata: metadata && metadataFromJson(metadata) });
  batch.documents.push(document);
  if (!vectors) return;
  batch.carried ??= { embedder: String(vectors.embedder), analyser: vectors.analyser, vectors: new Map() };
  // -128 would mark the row as empty.
  const decode = (base64: string) =>
    Int8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).map((level) => Math.max(level, -127));
  const chunks = vectors.chunks.map((base64) => (base64 ? decode(base64) : undefined));
  if (vectors.embedder === batch.carried.embedder) batch.carried.vectors.set(document.id, chunks);
}

async function* linesOf(file: Blob): AsyncGenerator<string> {
  const reader = file
    .stream()
    .pipeThrough(new TextDecoderStream("utf-8", { fatal: true }))
    .getReader();
  const read = () => reader.read().catch(() => Promise.reject(badInput("The file cannot be read as UTF-8.")));
  let open = "";
  for (let piece = await read(); !piece.done; piece = await read()) {
    const lines = piece.value.split("\n");
    lines[0] = open + lines[0];
    open = lines.pop()!;
    yield* lines;
  }
  yield open;
}
