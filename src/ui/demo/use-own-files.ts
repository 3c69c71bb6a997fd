import { type Collection, openCollection } from "inkling-search";
import type { NamedFile } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type AddResult, addFiles, hasDatabase } from "../shared/add-files.ts";
import { Holder } from "../shared/holder.ts";

const NAME = `demo:${location.pathname}`;

export interface OwnFiles {
  /** Once it has a document. */
  collection?: Collection;
  count: number;
  failures: AddResult["failures"];
  /** The share of the text that has its vectors. */
  embedded: number;
  /** Is replaced whenever the same query could get another answer. */
  version?: object;
  add(files: NamedFile[]): Promise<AddResult>;
  clear(): Promise<void>;
}

const NONE = { collection: undefined, count: 0, failures: [], embedded: 1 };

/** The visitor's files, which stay in a collection until they are removed. */
export function useOwnFiles(hasModels: boolean): OwnFiles {
  const [state, setState] = useState<Omit<OwnFiles, "add" | "clear">>(NONE);
  const change = (changes: Partial<typeof state>) => setState((now) => ({ ...now, ...changes }));
  const open = async () => {
    const collection = await openCollection(NAME, { models: hasModels ? undefined : false });
    collection.on("progress", ({ embedded, total }) =>
      change(embedded < total ? { embedded: embedded / total } : { embedded: 1, version: {} }),
    );
    return collection;
  };
  const held = useMemo(() => new Holder(open), [hasModels]);
  const recount = async () => {
    const collection = await held.open();
    const count = await collection.count();
    change({ collection: count > 0 ? collection : undefined, count, version: {} });
    // So that the first query's time is its own. A failure shows in that query.
    if (hasModels && count > 0) collection.load("rerank").catch(() => {});
  };

  useEffect(() => {
    hasDatabase(NAME)
      .then((has) => (has ? recount() : undefined))
      .catch(() => {});
    return () => {
      change({ collection: undefined, embedded: 1 });
      held.close();
    };
  }, [held]);

  return {
    ...state,
    async add(files) {
      let result: AddResult;
      try {
        result = await addFiles(await held.open(), files, {
          onProgress: ({ failures }) => change({ failures }),
        });
        await recount();
      } catch (error) {
        result = { added: [], failures: files.map(({ path }) => ({ path, cause: messageOf(error) })) };
      }
      change({ failures: result.failures });
      return result;
    },
    async clear() {
      await (await held.open()).clear();
      change(NONE);
    },
  };
}
