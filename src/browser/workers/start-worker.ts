/** Starting Inkling's web workers, from any origin and through any bundler. */
import type { Thread } from "../../core/rpc/workers.ts";
import { refreshScripts } from "./refresh-scripts.ts";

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

/** For the larger scripts, on a slow line. */
const LOAD_MS: Partial<Record<keyof typeof WORKERS, number>> = { reader: 30_000, writer: 120_000 };

export function startWorker(name: keyof typeof WORKERS): Thread {
  const script = import.meta.url;
  // A worker's script must be of the page's origin, but it may import one that is not.
  const proxy =
    /^https?:/.test(script) &&
    new URL(script).origin !== location.origin &&
    importing(new URL(`${name}-worker.js`, script));
  const worker = proxy ? new Worker(proxy, { type: "module" }) : WORKERS[name]();
  // A worker that was started early may fail before anyone listens.
  const failure = new Promise<Error>((resolve) =>
    worker.addEventListener("error", (event) => {
      refreshScripts(`${name}-worker.js`);
      const error = new Error(event.message || "its script did not load.");
      // A browser passes on only where the error was thrown.
      resolve(
        Object.assign(error, event.filename && { stack: `${event.filename}:${event.lineno}:${event.colno}` }),
      );
    }),
  );
  return {
    endpoint: worker,
    loadMs: LOAD_MS[name],
    onFailure: (listener) => void failure.then(listener),
    terminate() {
      worker.terminate();
      if (proxy) URL.revokeObjectURL(proxy);
    },
  };
}

function importing(module: URL): string {
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(module)}`], { type: "text/javascript" }));
}
