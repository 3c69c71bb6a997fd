/** A viewer's files may be of any kind, so a ledger lists each that a run wrote, with its hash. */
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { FOLDERS } from "../../core/format/catalog.ts";
import { attempt } from "../../core/util/attempt.ts";
import { encodeJson } from "../../core/util/bytes.ts";
import { replaceFile } from "../io/files.ts";
import { type Files, publish, refuseOthersFiles } from "../io/publish.ts";
import { pathInside } from "../io/site-files.ts";
import { hashOf, type Staging } from "./staging.ts";

const LEDGER_FILE = "viewer-files.json";

type Entry = [path: string, hash: string];

/** Copies the staged files to `out`, the `entries` last. It can be cut off and run again. */
export async function publishViewer(
  staging: Staging,
  out: string,
  entries: readonly string[],
): Promise<void> {
  const current = Array.from(staging.files.values(), ({ path, hash }): Entry => [path, hash]);
  const ledgerOf = (files: Entry[]) => encodeJson({ inklingViewerFiles: files });
  const copies = (paths: string[]): Files =>
    new Map(paths.map((path) => [path, () => readFile(join(staging.folder, path))]));
  await publish(out, () => {
    const earlier = readLedger(out);
    const own = new Set([...earlier, ...current].map(String));
    return {
      steps: [
        new Map([[LEDGER_FILE, () => ledgerOf([...earlier, ...current])]]),
        copies([...staging.files.keys()].filter((path) => !entries.includes(path))),
        ...entries.map((path) => copies([path])),
      ],
      isOwn: (path, content) => path === LEDGER_FILE || own.has(String([path, hashOf(content)])),
      isImmutable: (path) => Object.values(FOLDERS).some((folder) => path.startsWith(folder)),
      leftovers: () => earlier.map(([path]) => path),
      finish: () => replaceFile(join(out, LEDGER_FILE), ledgerOf(current)),
    };
  });
}

/** Fails at once for a folder that holds someone else's site, rather than after the indexing. */
export function checkOutput(out: string, paths: readonly string[]): void {
  const written = new Set(readLedger(out).map(([path]) => path));
  refuseOthersFiles(out, paths, (path) => written.has(path));
}

function readLedger(out: string): Entry[] {
  const entries = attempt(() => {
    const all: Entry[] = JSON.parse(readFileSync(join(out, LEDGER_FILE), "utf8")).inklingViewerFiles;
    return all.filter(([path]) => pathInside(resolve(out), resolve(out, path)) === path);
  });
  refuseOthersFiles(out, [LEDGER_FILE], () => !!entries);
  return entries ?? [];
}
