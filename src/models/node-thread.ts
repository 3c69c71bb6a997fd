import { createRequire } from "node:module";
import { type MessagePort, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Thread } from "../async/remote.ts";
import { packageFile } from "../package-files.ts";
import type { Runtime } from "./model.ts";

export function startModelThread(): Thread {
  const worker = new Worker(packageFile("node/model-thread.js"));
  return {
    endpoint: endpointOf(worker),
    onFailure(listener) {
      worker.on("error", (error) => listener(error.message));
      worker.on("exit", (code) => listener(`it exited with code ${code}.`));
    },
    terminate: () => void worker.terminate(),
  };
}

export function endpointOf(port: Worker | MessagePort): Endpoint {
  // Comlink adds a listener for each call in flight.
  port.setMaxListeners(0);
  return nodeEndpoint(port);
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
