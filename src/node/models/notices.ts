/** The licences that travel with a bundle: those of its scripts, and beside each model and runtime, its own. */
import { readFile } from "node:fs/promises";
import { allModels, type Manifest, type ModelInfo } from "../../core/format/manifest.ts";
import { packageFile } from "../io/package-files.ts";
import { NOTICES_FILE } from "../io/scripts.ts";
import type { ReadModelFile } from "./convert/model-files.ts";

const LICENCE_FILES = ["LICENSE", "LICENSE.txt", "LICENSE.md", "NOTICE"];

/** From the model's own licence files, and from the licence that its card names. */
export async function noticeOf({ name, read }: { name: string; read: ReadModelFile }): Promise<string> {
  const [card = "", ...files] = await Promise.all(
    ["README.md", ...LICENCE_FILES].map(async (path) => new TextDecoder().decode(await read(path))),
  );
  const licence = /^license:\s*(?:- *)?["']?([\w.-]+)/m.exec(/^---.*?^---/ms.exec(card)?.[0] ?? "")?.[1];
  const texts = files.filter(Boolean);
  if (licence === "apache-2.0" && !texts.some((text) => text.includes("Apache License")))
    texts.unshift(await readFile(packageFile("node/apache-2.0.txt"), "utf8"));
  const about = [
    `Model: ${name.includes("/") ? `https://huggingface.co/${name}` : name}`,
    `Licence: ${licence ?? (texts.length > 0 ? "see below" : "not stated in its files")}`,
    "Changes: Inkling has repacked it, and has quantised its weights if they were a checkpoint.",
  ];
  return `${[about.join("\n"), ...texts].join("\n\n")}\n`;
}

/** By their paths in the bundle. The notice of a model that another machine converted is `undefined`. */
export async function noticesOf(
  manifest: Manifest,
  noticeOfModel: (model: ModelInfo) => Promise<Uint8Array | undefined>,
): Promise<Map<string, Uint8Array | undefined>> {
  const built = (folder: string) => readFile(packageFile(`${folder}/${NOTICES_FILE}`));
  const notices = new Map<string, Uint8Array | undefined>([[NOTICES_FILE, await built("browser")]]);
  for (const { folder } of Object.values(manifest.runtimes ?? {}))
    notices.set(`${folder}/${NOTICES_FILE}`, await built("runtime"));
  for (const model of allModels(manifest))
    notices.set(`${model.weights.folder}/${NOTICES_FILE}`, await noticeOfModel(model));
  return notices;
}
