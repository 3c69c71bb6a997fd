import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { missingBlob, type ReadBlob, unpack } from "../../core/format/blobs.ts";

export function folderReader(folder: string): ReadBlob {
  return async (name) => {
    const path = join(folder, name);
    const packed = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ENOENT" ? missingBlob(path) : error;
    });
    return unpack(packed, path);
  };
}
