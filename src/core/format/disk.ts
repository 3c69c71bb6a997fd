/** A page opened from disk may load classic scripts and nothing else, so each of these files is one that holds data. */
import type { Manifest } from "./manifest.ts";

export const DISK_FOLDER = "disk/";
export const INDEX_SCRIPT = "index.js";
/** Reading from disk costs little, and hosts limit the number of files. */
export const BLOBS_PER_SCRIPT = 32;

export interface DiskIndex {
  manifest: Manifest;
  /** The file of each page whose address does not name it, since a disk has no server to turn `guide/` into one. */
  files: [url: string, path: string][];
}

/** The script whose data is a list of this blob and its neighbours, in base64. */
export function scriptOf(folder: string, number: number): string {
  return `${folder.replace("/", "-")}-${Math.floor(number / BLOBS_PER_SCRIPT)}.js`;
}
