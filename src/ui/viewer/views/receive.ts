import { signal } from "@preact/signals";
import type { NamedFile } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import type { Intake } from "../../shared/add-files.ts";
import { go, route } from "../route.ts";
import { isSearching, own, shelf } from "../state.ts";
import { keyOf } from "../storage/downloads.ts";
import { openExport, SET_EXTENSION } from "../storage/transfer.ts";

/** The exported set that is being read, and those that could not be. */
export const importing = signal<{ path?: string; failures: Intake["failures"] }>({ failures: [] });

/** Takes whatever was dropped: exported sets go on the shelf, and the rest among the reader's own files. */
export async function receive(files: NamedFile[]): Promise<void> {
  if (route.value.page) go({});
  isSearching.value = false;
  const sets = files.filter(({ path }) => path.toLowerCase().endsWith(SET_EXTENSION));
  const others = files.filter((file) => !sets.includes(file));
  await Promise.all([
    sets.length > 0 && importSets(sets),
    (others.length > 0 || files.length === 0) && own.add(others),
  ]);
}

export async function importSets(files: NamedFile[]): Promise<void> {
  const failures: Intake["failures"] = [];
  for (const file of files) {
    importing.value = { path: file.path, failures };
    try {
      const imported = await openExport(file);
      const key = keyOf(imported.set.id);
      if (shelf.holding(key).progress !== undefined)
        throw new Error("That set is being saved. Pause it first.");
      await shelf.install(key, imported);
      const { problem } = shelf.holding(key);
      if (problem) throw new Error(problem);
    } catch (error) {
      failures.push({ path: file.path, cause: messageOf(error) });
    }
  }
  importing.value = { failures };
}
