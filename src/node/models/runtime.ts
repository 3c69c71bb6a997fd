import { createRequire } from "node:module";
import type { Runtime } from "../../core/inference/model.ts";
import type { Thread } from "../../core/rpc/workers.ts";
import { attempt } from "../../core/util/attempt.ts";
import { startThread } from "../io/threads.ts";

export function startModelThread(): Thread {
  return startThread("model");
}

/** The native ONNX Runtime is an optional dependency, and has no binary for some machines. */
export function nativeRuntime(): Runtime | undefined {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  return attempt(() => ({ onnx: createRequire(import.meta.url)("onnxruntime-node"), provider: "cpu" }));
}
