/** The public types, kept apart so that their declarations need no other package's. */
import type { Device } from "../format/manifest.ts";

export type ModelStage = "model" | "rerank";

export interface DeviceOption {
  /**
   * Where the models run. `auto` takes a hardware GPU where there is one, and `webgpu` also a software one.
   * Both fall back to `wasm` if the GPU fails or gives wrong numbers.
   */
  device?: "auto" | Device;
}

export interface Progress {
  loadedBytes: number;
  totalBytes: number;
}

export interface LoadOptions {
  onProgress?(progress: Progress): void;
  /** Stops the waiting. The download goes on until `close`. */
  signal?: AbortSignal;
}
