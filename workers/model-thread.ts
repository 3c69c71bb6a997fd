import { readFileSync } from "node:fs";
import * as onnx from "onnxruntime-web/wasm";
import { packageFile } from "../src/node/io/package-files.ts";
import { serveThread } from "../src/node/io/threads.ts";
import { BuildModel } from "../src/node/models/build-model.ts";
import { nativeRuntime } from "../src/node/models/runtime.ts";

const native = nativeRuntime();
if (!native) onnx.env.wasm.wasmBinary = readFileSync(packageFile("runtime/wasm.wasm"));
serveThread(new BuildModel(native ?? { onnx, provider: "wasm" }));
