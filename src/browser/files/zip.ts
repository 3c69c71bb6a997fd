import {
  BlobReader,
  BlobWriter,
  configure,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import type { NamedFile } from "./gather.ts";

// Its workers come from blob: addresses, which a strict policy forbids.
configure({ useWebWorkers: false });

/** Lists an archive. A file is unpacked, and its checksum tested, when it is read. */
export async function unzip(archive: Blob): Promise<NamedFile[]> {
  const entries = await new ZipReader(new BlobReader(archive), { checkSignature: true }).getEntries();
  return entries.flatMap((entry) =>
    entry.directory || entry.filename.endsWith("\\")
      ? []
      : {
          // Old Windows tools write backslashes, and macOS takes accents apart.
          path: entry.filename
            .replaceAll("\\", "/")
            .replace(/^\.?\//, "")
            .normalize(),
          bytes: entry.uncompressedSize,
          read: () => entry.getData(new BlobWriter()),
        },
  );
}

/** Without compression, for files that have their own. */
export async function zip(files: readonly NamedFile[]): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), { level: 0 });
  for (const { path, read } of files) await writer.add(path, new BlobReader(await read()));
  return writer.close();
}
