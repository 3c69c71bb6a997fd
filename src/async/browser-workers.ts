import type { Thread } from "./remote.ts";

/** They are built beside this script. An app's bundler finds them only if they are named in just this form. */
const WORKERS = {
  search: () =>
    new Worker(new URL(/* @vite-ignore */ "./search-worker.js", import.meta.url), { type: "module" }),
  reader: () =>
    new Worker(new URL(/* @vite-ignore */ "./reader-worker.js", import.meta.url), { type: "module" }),
  writer: () =>
    new Worker(new URL(/* @vite-ignore */ "./writer-worker.js", import.meta.url), { type: "module" }),
  wasm: () => new Worker(new URL(/* @vite-ignore */ "./wasm-worker.js", import.meta.url), { type: "module" }),
  webgpu: () =>
    new Worker(new URL(/* @vite-ignore */ "./webgpu-worker.js", import.meta.url), { type: "module" }),
};

export function startWorker(name: keyof typeof WORKERS): Thread {
  const worker = WORKERS[name]();
  return {
    endpoint: worker,
    onFailure: (listener) =>
      worker.addEventListener("error", (event) => listener(event.message ?? "its script did not load.")),
    terminate: () => worker.terminate(),
  };
}
