import { readFileSync } from "node:fs";
import * as onnx from "onnxruntime-web/wasm";
import { serveThread } from "../src/async/node-threads.ts";
import { BuildModel } from "../src/indexer/build-model.ts";
import { nativeRuntime } from "../src/models/node-thread.ts";
import { packageFile } from "../src/package-files.ts";

const native = nativeRuntime();
if (!native) onnx.env.wasm.wasmBinary = readFileSync(packageFile("runtime/wasm.wasm"));
serveThread(new BuildModel(native ?? { onnx, provider: "wasm" }));
