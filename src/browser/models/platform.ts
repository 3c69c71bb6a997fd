/** Where models run in a browser: the choice of device, and a guard against crashing the tab twice. */
import { check } from "../../core/errors.ts";
import type { Device } from "../../core/format/manifest.ts";
import type { Platform } from "../../core/inference/models.ts";
import type { DeviceOption } from "../../core/inference/options.ts";
import { lazy } from "../../core/util/memoize.ts";
import { startWorker } from "../workers/start-worker.ts";
import { crashGuard } from "./crash-guard.ts";

/** Each worker holds its own copy of the model and the runtime. */
const MAX_WORKERS = 4;
/** A text takes a second at most, even on a slow phone. */
const TIMEOUT_MS = 60_000;

export function browserPlatform({ device = "auto" }: DeviceOption): Platform {
  check("device", device, ["auto", "wasm", "webgpu"].includes(device), "auto, wasm or webgpu");
  return {
    devices: lazy(async (): Promise<Device[]> => {
      const adapter = device === "wasm" ? null : await navigator.gpu?.requestAdapter().catch(() => null);
      return adapter && (device === "webgpu" || !adapter.info?.isFallbackAdapter)
        ? ["webgpu", "wasm"]
        : ["wasm"];
    }),
    start: startWorker,
    guard: crashGuard,
    timeoutMs: TIMEOUT_MS,
    needsRuntime: true,
    // The runtime starts its threads only from a script of the page's origin.
    hasThreads: globalThis.crossOriginIsolated && import.meta.url.startsWith(`${location.origin}/`),
    cores: Math.min(navigator.hardwareConcurrency || 1, MAX_WORKERS),
  };
}
