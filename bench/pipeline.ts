/** The plain Transformers.js pipeline, with its own export of the same embedder. */
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../src/node/indexer/bundle/write-bundle.ts";
import { replaceFile } from "../src/node/io/files.ts";
import { terminal } from "../src/node/io/terminal.ts";
import { CacheFolder } from "../src/node/models/cache-folder.ts";
import { modelSource } from "../src/node/models/model-source.ts";

export const PIPELINE_MODEL = "Xenova/all-MiniLM-L6-v2";

/** Statements for a page, which leave the pipeline in `window.embed`. */
export const LOAD_PIPELINE = `
  const { env, pipeline } = await import("/pipeline/transformers.js");
  Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: "/pipeline/" });
  env.backends.onnx.wasm.wasmPaths = { mjs: "/pipeline/ort-wasm-simd-threaded.asyncify.mjs", wasm: "/pipeline/ort-wasm-simd-threaded.asyncify.wasm" };
  window.embed ??= await pipeline("feature-extraction", "${PIPELINE_MODEL}");`;

/** Puts the library, its runtime and the model in the site's folder `pipeline`. */
export async function addPipeline(site: string): Promise<void> {
  const folder = join(site, "pipeline");
  const source = modelSource(PIPELINE_MODEL, new CacheFolder(cacheFolder({}), terminal), terminal);
  for (const path of ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"])
    await replaceFile(join(folder, PIPELINE_MODEL, path), (await source.read(path))!);
  cpSync("node_modules/@huggingface/transformers/dist/transformers.min.js", join(folder, "transformers.js"));
  const runtime = "node_modules/onnxruntime-web/dist";
  for (const name of readdirSync(runtime).filter((name) => name.includes("asyncify")))
    cpSync(join(runtime, name), join(folder, name));
}
