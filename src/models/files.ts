import { distribute } from "../async/distribute.ts";
import { type Asset, type Device, type ModelInfo, partsOf } from "../store/manifest.ts";
import type { ModelFiles } from "./card.ts";

/** Few enough to leave connections free for the queries typed meanwhile. */
const LANES = [1, 2, 3];

export type ModelAssets = Record<keyof ModelFiles, Asset[]>;

export function assetsOf(model: ModelInfo, device: Device, runtime?: Asset): ModelAssets {
  return {
    card: [model.card],
    onnx: [model.weights, model.graphs[device]!],
    runtime: runtime ? [runtime] : [],
  };
}

/** What a visitor downloads for these models; an asset that they share counts once. */
export function downloadBytes(models: readonly ModelAssets[]): number {
  const assets = models.flatMap((model) => Object.values(model).flat());
  return [...new Map(assets.map(({ folder, bytes }) => [folder, bytes])).values()].reduce((a, b) => a + b, 0);
}

/** `onPart` gets each blob's name and about how much it added to the download. */
export async function readModelFiles(
  { card, onnx, runtime }: ModelAssets,
  read: (name: string) => Promise<Blob>,
  onPart?: (name: string, bytes: number) => void,
): Promise<ModelFiles> {
  const join = async (assets: Asset[]) => {
    const parts = assets.flatMap((asset) =>
      partsOf(asset).map((name) => ({ name, bytes: asset.bytes / asset.parts })),
    );
    const blobs = await distribute(LANES, parts, async (_, { name, bytes }) => {
      const blob = await read(name);
      onPart?.(name, bytes);
      return blob;
    });
    return new Blob(blobs);
  };
  return { card: await join(card), onnx: await join(onnx), runtime: await join(runtime) };
}
