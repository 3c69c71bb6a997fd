/** A model's files from the Hugging Face hub. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InklingError, messageOf } from "../../../core/errors.ts";
import { readIfThere, replaceFile } from "../../io/files.ts";
import type { Reporter } from "../../io/reporter.ts";
import type { ReadModelFile } from "../convert/convert.ts";
import type { Hub } from "./environment.ts";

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
  cache: string,
  reporter: Reporter,
): ReadModelFile {
  const folder = join(cache, "downloads", name, encodeURIComponent(`@${revision}`));

  const fetchInto = async (file: string, path: string) => {
    const { download } = await import("./download.ts");
    const url = `${hub.endpoint}/${name}/resolve/${encodeURIComponent(revision)}/${path}`;
    const bytes = await download({ url, file, label: `Downloading ${name}` }, hub, reporter);
    if (!bytes && path === CONFIG) throw new Error("status 404: there is no such model or revision");
    if (!bytes) await replaceFile(`${file}.absent`, new Uint8Array());
    return bytes;
  };

  return async (path) => {
    const file = join(folder, path);
    const theirs = await snapshotOf({ name, revision }, hub);
    const kept = (await readIfThere(file)) ?? (theirs && (await readIfThere(join(theirs, path))));
    if (kept) return kept;
    if (existsSync(`${file}.absent`) && (hub.isOffline || !ESSENTIAL.test(path))) return undefined;
    if (hub.isOffline) {
      // As for those clients, a snapshot is then all that there is of the model.
      if (theirs) return undefined;
      throw new InklingError(
        "network",
        `${path} is not in the cache, ${cache}, and HF_HUB_OFFLINE is set. Build once without it, ${WAYS_OUT}`,
      );
    }
    return fetchInto(file, path).catch((error: Error) => {
      reporter.signal?.throwIfAborted();
      throw new InklingError(
        "network",
        `${path} could not be downloaded from ${hub.endpoint} (${causeOf(error)}). Check the name and ` +
          `the network (HTTPS_PROXY and HF_ENDPOINT are honoured), ${WAYS_OUT}`,
      );
    });
  };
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
