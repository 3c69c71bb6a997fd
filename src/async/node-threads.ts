import { type MessagePort, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { packageFile } from "../package-files.ts";
import type { Thread } from "./remote.ts";

export function startThread(name: "model" | "page"): Thread {
  const worker = new Worker(packageFile(`node/${name}-thread.js`));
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
