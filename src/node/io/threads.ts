import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { serve, type Thread } from "../../core/rpc/workers.ts";
import { packageFile } from "./package-files.ts";

const STOP = "stop";

export function startThread(name: "model" | "page"): Thread {
  const worker = new Worker(packageFile(`node/${name}-thread.js`));
  return {
    endpoint: endpointOf(worker),
    onFailure(listener) {
      worker.on("error", listener);
      worker.on("exit", (code) => listener(new Error(`it exited with code ${code}.`)));
    },
    // Ending a thread from outside aborts the process if it is inside the native runtime.
    terminate: () => worker.postMessage(STOP),
  };
}

/** The thread's side of `startThread`. */
export function serveThread(api: object): void {
  parentPort!.on("message", (message) => message === STOP && process.exit());
  serve(api, endpointOf(parentPort!));
}

function endpointOf(port: Worker | MessagePort): Endpoint {
  // Comlink adds a listener for each call in flight.
  port.setMaxListeners(0);
  return nodeEndpoint(port);
}
