import { type Collection, openCollection } from "inkling-search";
import type { NamedFile } from "inkling-search/files";
import { useRef, useState } from "preact/hooks";
import { addFiles, type Intake } from "../../ui/add-files.ts";
import { messageOf } from "../../ui/text.ts";

export interface OwnFiles {
  /** Once it has a document. */
  collection?: Collection;
  count: number;
  failures: Intake["failures"];
  /** The share of the text that has its vectors. */
  embedded: number;
  add(files: NamedFile[]): Promise<void>;
  clear(): Promise<void>;
}

/** The visitor's files, in a collection that starts empty at each visit. */
export function useOwnFiles(hasModels: boolean): OwnFiles {
  const opening = useRef<Promise<Collection>>(undefined);
  const [state, setState] = useState<Omit<OwnFiles, "add" | "clear">>({
    count: 0,
    failures: [],
    embedded: 1,
  });
  const change = (changes: Partial<typeof state>) => setState((now) => ({ ...now, ...changes }));
  const open = async () => {
    const collection = await openCollection(`demo:${location.pathname}`, {
      models: hasModels ? undefined : false,
    });
    await collection.clear();
    collection.on("progress", ({ embedded, total }) =>
      change({ embedded: total > 0 ? embedded / total : 1 }),
    );
    return collection;
  };
  return {
    ...state,
    async add(files) {
      try {
        opening.current ??= open();
        const collection = await opening.current;
        const { failures } = await addFiles(collection, files, {
          onProgress: ({ failures }) => change({ failures }),
        });
        const count = await collection.count();
        change({ collection: count > 0 ? collection : undefined, count, failures });
      } catch (error) {
        opening.current = undefined;
        change({ failures: files.map(({ path }) => ({ path, cause: messageOf(error) })) });
      }
    },
    async clear() {
      change({ collection: undefined, count: 0, failures: [], embedded: 1 });
      await state.collection?.clear();
    },
  };
}
