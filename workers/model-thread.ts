import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import * as onnx from "onnxruntime-web/wasm";
import { endpointOf } from "../src/async/node-threads.ts";
import { serve } from "../src/async/remote.ts";
import { BuildModel } from "../src/indexer/build-model.ts";
import { nativeRuntime } from "../src/models/node-thread.ts";
import { packageFile } from "../src/package-files.ts";

const native = nativeRuntime();
if (!native) onnx.env.wasm.wasmBinary = readFileSync(packageFile("runtime/wasm.wasm"));
serve(new BuildModel(native ?? { onnx, provider: "wasm" }), endpointOf(parentPort!));
