/** What the reader is asked before a saved copy is removed or replaced. */
import { type DocSet, plural } from "inkling-search/internal";
import prettyBytes from "pretty-bytes";
import { askToConfirm } from "../../shared/confirm.tsx";
import { downloads } from "../state.ts";
import { isSameSet, keyOf, MODELS } from "../storage/downloads.ts";

const EXPORT_FIRST = "To keep it, export it first.";

export async function mayRemove(key: string, name: string): Promise<boolean> {
  // The catalog may be from before the network went.
  const detail = (await downloads.host.check())
    ? prospectOf(key)
    : "The host cannot be reached, so it cannot be fetched again for now.";
  return askToConfirm({ title: `Remove “${name}” from this device?`, detail, action: "Remove" });
}

/** An imported copy may be newer than the host's. */
export async function mayUpdate(key: string, name: string): Promise<boolean> {
  if (!downloads.copyState(key).saved?.isImported || !downloads.isOutdated(key)) return true;
  return askToConfirm({
    title: `Replace “${name}” with the host's version?`,
    detail: `The copy on this device was imported, and may be the newer one. The host cannot bring it back. ${EXPORT_FIRST}`,
    action: "Replace",
  });
}

/** Versions are named by their content and have no order, so any other than the saved one is asked about. */
export async function mayImport(path: string, set: DocSet): Promise<boolean> {
  const key = keyOf(set.id);
  const [saved, offer] = [downloads.copyState(key).saved as DocSet | undefined, downloads.offer(key)];
  if (!saved || isSameSet(set, saved)) return true;
  const origin = isSameSet(set, offer)
    ? "The file is the one that the host offers."
    : "The file may be older.";
  const order = isSameSet(saved, offer)
    ? "The copy on this device is the one that the host offers, so the file may be older."
    : `${origin} The host cannot bring back the copy on this device. ${EXPORT_FIRST}`;
  return askToConfirm({
    title: `Replace “${saved.title}” with another version?`,
    detail: `On this device: ${sizeOf(saved)}\nIn ${path}: ${sizeOf(set)}\n\n${order}`,
    action: "Replace",
  });
}

function prospectOf(key: string): string {
  const offer = downloads.offer(key);
  if (offer && !downloads.isOutdated(key))
    return `Installing it again needs the network, and ${prettyBytes(offer.bytes)}.`;
  const loss = offer
    ? "The host has another version, so this one cannot be fetched again."
    : "The host does not offer it, so it cannot be fetched again.";
  return key === MODELS ? loss : `${loss} ${EXPORT_FIRST}`;
}

function sizeOf({ pageCount, bytes }: DocSet): string {
  return `${plural(pageCount, "page")}, ${prettyBytes(bytes)}`;
}
