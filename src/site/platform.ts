import type { Thread } from "../async/remote.ts";
import type { Sources } from "../search/pipeline.ts";
import type { Device, Manifest } from "../store/manifest.ts";

/** What differs between searching a bundle in a browser and searching it in Node. */
export interface Platform {
  /** Reads the manifest and starts an engine on it. */
  open(): Promise<OpenBundle>;
  /** The devices worth trying, best first. */
  devices(): Promise<Device[]>;
  startModel(device: Device): Thread;
  /** Whether model workers need the bundle's copy of ONNX Runtime. */
  needsRuntime: boolean;
  /** How many workers a reranker may have. */
  cores: number;
  /** Turns an address relative to the site's root into one that the caller can follow. */
  resolve(url: string, manifest: Manifest): string;
}

export interface OpenBundle {
  manifest: Manifest;
  engine: Sources["engine"];
  isAlive(): boolean;
  close(): void;
}
