/** Finding, running and checking `inkling.config.*`. */
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { transform } from "sucrase";
import type { Config } from "../../core/config.ts";
import { badInput, messageOf } from "../../core/errors.ts";
import { readText } from "../io/text-file.ts";
import { checkConfig } from "./check-config.ts";

const EXTENSIONS = [".ts", ".mts", ".js", ".mjs", ".cjs", ".json"];

/** The config file in the working folder, if there is one. */
export function findConfig(): string | undefined {
  const found = EXTENSIONS.map((extension) => `inkling.config${extension}`).filter((name) =>
    existsSync(name),
  );
  if (found.length > 1) {
    throw badInput(`There are ${found.join(" and ")}. Keep one, or name one with --config.`);
  }
  return found[0];
}

/** Reads or runs the file and checks what it gives. Its paths on disk come back absolute. */
export async function loadConfig(path: string): Promise<Config> {
  const source = readText(path);
  try {
    return located(checkConfig(await evaluate(resolve(path), source)), dirname(path));
  } catch (error) {
    throw badInput(`${path}: ${messageOf(error)}`, error);
  }
}

async function evaluate(path: string, source: string): Promise<unknown> {
  const extension = extname(path).toLowerCase();
  if (!EXTENSIONS.includes(extension))
    throw new Error(`Its name must end in one of ${EXTENSIONS.join(", ")}.`);
  if (extension === ".json") return JSON.parse(source);
  if (!extension.endsWith("ts")) return defaultExport(path);

  // Node 20 cannot import TypeScript. The copy is beside the original so that its imports resolve alike.
  const copy = `${path}.${process.pid}.mjs`;
  await writeFile(copy, transform(source, { transforms: ["typescript"], disableESTransforms: true }).code);
  return defaultExport(copy).finally(() => rm(copy));
}

async function defaultExport(path: string): Promise<unknown> {
  const module = await import(/* @vite-ignore */ pathToFileURL(path).href);
  if (!("default" in module)) throw new Error("It must `export default` its options.");
  return module.default;
}

function located(config: Config, folder: string): Config {
  const { sharedModels } = config;
  const moved = { ...config };
  for (const key of ["site", "output", "cache"] as const)
    if (config[key]) moved[key] = resolve(folder, config[key]);
  for (const key of ["embedder", "reranker"] as const) {
    const model = config[key];
    if (model && (model.startsWith(".") || existsSync(resolve(folder, model))))
      moved[key] = resolve(folder, model);
  }
  if (sharedModels) moved.sharedModels = { ...sharedModels, folder: resolve(folder, sharedModels.folder) };
  return moved;
}
