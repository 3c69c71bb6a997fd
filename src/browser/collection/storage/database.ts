/** A collection in IndexedDB, as its workers see it: the schema here, with a `Reader` and a `Writer` on it. */
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { InklingError, messageOf } from "../../../core/errors.ts";
import { attempt } from "../../../core/util/attempt.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import type { ListedDocument } from "../document.ts";
import { databaseName } from "./name.ts";
import type { State } from "./state.ts";

/** The database's own version, so that a browser refuses to open a newer one and leaves it untouched. */
const COLLECTION_FORMAT = 1;

export interface Entry {
  document: ListedDocument;
  /** The state's version when it was put. */
  version: number;
  /** The first of the default revisions that lead up to its own, or `null` if it has one of the app's. */
  firstDefault?: number | null;
}

interface Schema extends DBSchema {
  /** The user's data. Everything in the other stores can be made again from these two. */
  documents: { key: string; value: Entry };
  texts: { key: string; value: string };
  /** `current` is missing while the state lags behind a delete that had no room to write. */
  state: { key: "state" | "current"; value: State | true };
  blobs: { key: string; value: Bytes };
  /** By segment and block. */
  vectors: { key: [string, number]; value: Int8Array<ArrayBuffer> };
  /** The hashes of a language's common words. Kept here so that the reading worker stays small. */
  words: { key: "en"; value: Uint32Array };
}

const STORES = ["documents", "texts", "state", "blobs", "vectors", "words"] as const;

export type Database = IDBPDatabase<Schema>;
export type Transaction<Mode extends IDBTransactionMode = "readonly" | "readwrite"> = IDBPTransaction<
  Schema,
  typeof STORES,
  Mode
>;

/** Connections that were closed to let their database be deleted or upgraded. Any other may be opened again. */
const superseded = new WeakSet<Database>();

/** Only the first connection of an open collection may `create`, so that a late one cannot revive a destroyed one. */
export async function openDatabase(collection: string, { create }: { create: boolean }): Promise<Database> {
  try {
    const database: Database = await openDB<Schema>(databaseName(collection), COLLECTION_FORMAT, {
      upgrade(database, _from, _to, transaction) {
        transaction.done.catch(() => {});
        if (create) for (const store of STORES) database.createObjectStore(store);
        else transaction.abort();
      },
      blocking() {
        superseded.add(database);
        database.close();
      },
    });
    return database;
  } catch (error) {
    const { name } = error as Error;
    if (name === "VersionError") {
      throw new InklingError(
        "newer-format",
        `The collection "${collection}" was stored by a newer Inkling, and is left as it is. Reload or update the app.`,
      );
    }
    throw name === "AbortError" && !create ? gone() : storageError(error);
  }
}

/** All of `work` happens or none of it. It may wait for nothing but this transaction, which would end meanwhile. */
export async function transact<Mode extends "readonly" | "readwrite", Value>(
  database: Database,
  mode: Mode,
  work: (transaction: Transaction<Mode>) => Promise<Value>,
  durability: IDBTransactionDurability = "strict",
): Promise<Value> {
  const transaction = await storing(database, async () => database.transaction(STORES, mode, { durability }));
  // A full quota shows only here, after every request has succeeded.
  const done = transaction.done;
  done.catch(() => {});
  try {
    const value = await work(transaction);
    if (mode === "readwrite") await done;
    return value;
  } catch (error) {
    // It may have been aborted already.
    attempt(() => transaction.abort());
    throw storageError(transaction.error ?? error);
  }
}

/** Names the cause of a failure of IndexedDB. */
export async function storing<Value>(database: Database, work: () => Promise<Value>): Promise<Value> {
  if (superseded.has(database)) throw gone();
  try {
    return await work();
  } catch (error) {
    throw storageError(error);
  }
}

function storageError(error: unknown): unknown {
  if (!(error instanceof DOMException)) return error;
  if (error.name === "QuotaExceededError") {
    return new InklingError(
      "quota",
      "The browser's storage is full, so nothing was written. Free some space and try again.",
    );
  }
  return new InklingError("storage", `IndexedDB failed: ${error.name}: ${messageOf(error)}`, {
    cause: error,
  });
}

function gone(): InklingError {
  return new InklingError(
    "closed",
    "The collection has been destroyed, cleared by the browser or upgraded. Open it again.",
  );
}
