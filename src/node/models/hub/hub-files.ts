/** A model's files from the Hugging Face hub. */
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import { InklingError, messageOf } from "../../../core/errors.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import { readIfThere, replaceFile } from "../../io/files.ts";
import type { Reporter } from "../../io/reporter.ts";
import type { CacheFolder } from "../cache-folder.ts";
import type { ReadModelFile } from "../convert/model-files.ts";
import type { Hub } from "./environment.ts";
import { hasHash, isHash } from "./hashes.ts";

/** Every model has one, so its absence means that there is no such model. */
const CONFIG = "config.json";
/** That the hub lacked one of these is not remembered while it can be asked, since a mirror may only be behind. */
const ESSENTIAL = /^tokenizer\.json$|\.(safetensors|onnx)$/;
const WAYS_OUT = "give a folder that holds the model instead, or index with --keyword-only.";

export interface Repository {
  name: string;
  revision: string;
}

/** Reads a model's files from Inkling's cache, else from that of Hugging Face's clients, else from the hub. */
export function hubFiles(
  { name, revision }: Repository,
  hub: Hub,
  cache: CacheFolder,
  reporter: Reporter,
): ReadModelFile {
  const folder = `downloads/${name}/${encodeURIComponent(`@${revision}`)}`;

  const fetchInto = async (file: string, path: string, doubtful?: Bytes) => {
    const { download } = await import("./download.ts");
    const url = `${hub.endpoint}/${name}/resolve/${encodeURIComponent(revision)}/${path}`;
    const bytes = await download({ url, file, doubtful, label: `Downloading ${name}` }, hub, cache, reporter);
    if (!bytes && path === CONFIG) throw new Error("status 404: there is no such model or revision");
    if (!bytes) await cache.change(`${file}.absent`, (marker) => replaceFile(marker, new Uint8Array()));
    return bytes;
  };

  return async (path) => {
    const file = `${folder}/${path}`;
    const theirs = await snapshotOf({ name, revision }, hub);
    const kept = (await cache.read(file)) ?? (theirs && (await readSnapshot(join(theirs, path))));
    if (kept) return kept;
    const doubtful = await cache.readUnchecked(file);
    // A cache from before there were checksums may be all that a machine without a network has.
    const lastResort = cache.hasSum(file) ? undefined : doubtful;
    const wasThere = !!doubtful || cache.hasSum(file) || (!!theirs && existsSync(join(theirs, path)));
    if (!wasThere && cache.has(`${file}.absent`) && (hub.isOffline || !ESSENTIAL.test(path)))
      return undefined;
    if (hub.isOffline) {
      // As for those clients, a snapshot is then all that there is of the model.
      if (lastResort || (theirs && !wasThere)) return lastResort;
      throw new InklingError(
        "network",
        `${path} is ${wasThere ? "damaged" : "not"} in the cache, ${cache.path}, and HF_HUB_OFFLINE is set. ` +
          `Build once without it, ${WAYS_OUT}`,
      );
    }
    return fetchInto(file, path, doubtful).catch((error: Error) => {
      reporter.signal?.throwIfAborted();
      if (lastResort) return lastResort;
      throw new InklingError(
        "network",
        `${path} ${wasThere ? "is damaged in the cache, and " : ""}could not be downloaded from ${hub.endpoint} ` +
          `(${causeOf(error)}). Check the name and the network (HTTPS_PROXY and HF_ENDPOINT are honoured), ${WAYS_OUT}`,
      );
    });
  };
}

/** Where the system has links, a snapshot's file is one, to a file that is named by its hash. */
async function readSnapshot(path: string): Promise<Bytes | undefined> {
  const bytes = await readIfThere(path).catch(() => undefined);
  const hash = bytes && basename(await realpath(path));
  return hash && isHash(hash) && !hasHash(bytes, hash) ? undefined : bytes;
}

/** The folder in which Hugging Face's clients have this revision, if they do. */
async function snapshotOf({ name, revision }: Repository, { cache }: Hub): Promise<string | undefined> {
  const repository = join(cache, `models--${name.replace("/", "--")}`);
  const commit = await readIfThere(join(repository, "refs", revision)).catch(() => undefined);
  const folder = join(repository, "snapshots", String(commit ?? revision).trim());
  return existsSync(join(folder, CONFIG)) ? folder : undefined;
}

/** `fetch` only says that it failed. */
function causeOf(error: unknown): string {
  const { cause, code } = Object(error) as NodeJS.ErrnoException;
  return cause instanceof Error ? causeOf(cause) : messageOf(error) || String(code);
}
