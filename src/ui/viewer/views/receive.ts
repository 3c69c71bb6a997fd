import { signal } from "@preact/signals";
import type { NamedFile } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import type { AddResult } from "../../shared/add-files.ts";
import { go, route, step } from "../route.ts";
import { downloads, own } from "../state.ts";
import { keyOf } from "../storage/downloads.ts";
import { openExport, SET_EXTENSION } from "../storage/transfer.ts";
import { mayImport } from "./questions.ts";

/** The exported set that is being read, and those that could not be. */
export const importing = signal<{ path?: string; failures: AddResult["failures"] }>({ failures: [] });

/** Takes whatever was dropped: exported sets are installed, and the rest go among the reader's own files. */
export async function receive(files: NamedFile[]): Promise<void> {
  if (route.value.page || step.value.showsResults) go({});
  const sets = files.filter(({ path }) => path.toLowerCase().endsWith(SET_EXTENSION));
  const others = files.filter((file) => !sets.includes(file));
  await Promise.all([
    sets.length > 0 && importSets(sets),
    (others.length > 0 || files.length === 0) && own.add(others),
  ]);
}

let imports = Promise.resolve();

/** After those under way, so that each is compared with the copy that it would replace. */
export function importSets(files: NamedFile[]): Promise<void> {
  imports = imports.then(() => importEach(files));
  return imports;
}

async function importEach(files: NamedFile[]): Promise<void> {
  const failures: AddResult["failures"] = [];
  for (const file of files) {
    importing.value = { path: file.path, failures };
    try {
      const imported = await openExport(file);
      const key = keyOf(imported.set.id);
      if (!(await mayImport(file.path, imported.set))) continue;
      if (downloads.copyState(key).progress !== undefined)
        throw new Error("That set is being saved. Pause it first.");
      await downloads.install(key, imported);
      const { problem } = downloads.copyState(key);
      if (problem) throw new Error(problem);
    } catch (error) {
      failures.push({ path: file.path, cause: messageOf(error) });
    }
  }
  importing.value = { failures };
}
