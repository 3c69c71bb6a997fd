import { type Asset, type Device, type ModelInfo, partsOf } from "../format/manifest.ts";
import { distribute } from "../util/distribute.ts";
import type { ModelFiles } from "./card.ts";

/** Few enough to leave connections free for the queries typed meanwhile. */
const CONCURRENCY = 3;

/** A blob, with about what it adds to the download. */
interface Part {
  name: string;
  number: number;
  bytes: number;
}

export type ModelAssets = Record<keyof ModelFiles, Part[]>;

/** A model that reads only queries starts with a few parts of its token table, and gets the others as it asks. */
export type Rows = "all" | "as-needed";

export function assetsOf(model: ModelInfo, device: Device, runtime?: Asset, rows: Rows = "all"): ModelAssets {
  const partsIn = (asset?: Asset) =>
    asset ? partsOf(asset).map((name, number) => ({ name, number, bytes: asset.bytes / asset.parts })) : [];
  return {
    card: partsIn(model.card),
    onnx: [model.weights, model.graphs[device]].flatMap(partsIn),
    rows: partsIn(model.rows).filter(({ number }) => rows === "all" || model.rows!.needed.includes(number)),
    runtime: partsIn(runtime),
  };
}

/** What a visitor downloads for these models; a part that they share counts once. */
export function downloadBytes(models: readonly ModelAssets[]): number {
  const parts = models.flatMap((model) => Object.values(model).flat());
  return Math.round(
    [...new Map(parts.map(({ name, bytes }) => [name, bytes])).values()].reduce((a, b) => a + b, 0),
  );
}

/** `onPart` gets each blob's name and about how much it added to the download. */
export async function readModelFiles(
  assets: ModelAssets,
  read: (name: string) => Promise<Blob>,
  onPart?: (name: string, bytes: number) => void,
): Promise<ModelFiles> {
  const blobs = new Map<string, Blob>();
  await distribute(CONCURRENCY, Object.values(assets).flat(), async ({ name, bytes }) => {
    blobs.set(name, await read(name));
    onPart?.(name, bytes);
  });
  const join = (parts: Part[]) => new Blob(parts.map(({ name }) => blobs.get(name)!));
  return {
    card: join(assets.card),
    onnx: join(assets.onnx),
    rows: new Map(assets.rows.map(({ name, number }) => [number, blobs.get(name)!])),
    runtime: join(assets.runtime),
  };
}
