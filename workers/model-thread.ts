import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import * as onnx from "onnxruntime-web/wasm";
import { serve } from "../src/async/remote.ts";
import { Model } from "../src/models/model.ts";
import { endpointOf, nativeRuntime } from "../src/models/node-thread.ts";
import { packageFile } from "../src/package-files.ts";

const native = nativeRuntime();
if (!native) onnx.env.wasm.wasmBinary = readFileSync(packageFile("runtime/wasm.wasm"));
serve(new Model(native ?? { onnx, provider: "wasm" }), endpointOf(parentPort!));
