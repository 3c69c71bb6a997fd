import { createRequire } from "node:module";
import { startThread } from "../async/node-threads.ts";
import type { Thread } from "../async/remote.ts";
import type { Runtime } from "./model.ts";

export function startModelThread(): Thread {
  return startThread("model");
}

/** The native ONNX Runtime is an optional dependency, and has no binary for some machines. */
export function nativeRuntime(): Runtime | undefined {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    return { onnx: createRequire(import.meta.url)("onnxruntime-node"), provider: "cpu" };
  } catch {
    return undefined;
  }
}
