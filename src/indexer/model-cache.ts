import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InklingError, messageOf } from "../errors.ts";
import type { ModelCard, ModelFiles, ModelKind } from "../models/card.ts";
import { CONVERTER_VERSION, convertModel } from "../models/convert/convert.ts";
import { assetsOf, readModelFiles } from "../models/files.ts";
import { nativeRuntime, startModelThread } from "../models/node-thread.ts";
import { ModelPool } from "../models/pool.ts";
import { packageFile } from "../package-files.ts";
import { decodeJson, encodeJson } from "../store/bytes.ts";
import { folderReader } from "../store/folder.ts";
import { type Asset, assetsIn, type Device, type ModelInfo, partsOf } from "../store/manifest.ts";
import { fingerprint, pack, readIfThere, replaceFile } from "./files.ts";
import { type ModelSource, modelSource } from "./model-source.ts";
import type { Reporter } from "./reporter.ts";

/** Small enough to show progress by, and to lose little when a download breaks off. */
const PART_BYTES = 2 ** 21;

/** Converted models, laid out in the cache as they will be in a bundle. */
export class ModelCache {
  /** Part of every key, since the two runtimes round differently. */
  get runtime(): "native" | "wasm" {
    return nativeRuntime() ? "native" : "wasm";
  }

  constructor(
    readonly folder: string,
    private readonly reporter: Reporter,
  ) {}

  async prepare(
    model: string,
    kind: ModelKind,
    prefixes: Partial<ModelCard["prefixes"]> = {},
  ): Promise<ModelInfo> {
    const source = modelSource(model, this.folder, this.reporter);
    const key = fingerprint([
      JSON.stringify([CONVERTER_VERSION, this.runtime, source.identity, kind, prefixes]),
    ]);
    const record = join(this.folder, "converted", `${key}.json`);
    const kept = await readIfThere(record).then((bytes) => bytes && decodeJson<ModelInfo>(bytes));
    if (kept && assetsIn(kept).every((asset) => this.has(asset))) return kept;

    const info = await this.convert(source, kind, prefixes).catch((error) => {
      throw new InklingError(codeOf(error), `${model} cannot be used as the ${kind}. ${messageOf(error)}`);
    });
    await replaceFile(record, encodeJson(info));
    return info;
  }

  async runtimes(): Promise<Record<Device, Asset>> {
    const assetOf = async (device: Device) =>
      this.store(await readFile(packageFile(`runtime/${device}.wasm`)));
    return { wasm: await assetOf("wasm"), webgpu: await assetOf("webgpu") };
  }

  pool(model: ModelInfo, size: number): ModelPool {
    const read = folderReader(this.folder);
    return poolOf(
      () => readModelFiles(assetsOf(model, "wasm"), async (name) => new Blob([await read(name)])),
      size,
    );
  }

  private async convert(
    source: ModelSource,
    kind: ModelKind,
    prefixes: Partial<ModelCard["prefixes"]>,
  ): Promise<ModelInfo> {
    const { card, weights, graphs } = await convertModel(source.read, kind);
    card.prefixes = {
      query: prefixes.query ?? card.prefixes.query,
      passage: prefixes.passage ?? card.prefixes.passage,
    };
    const pool = poolOf(
      async () => ({ card: new Blob([encodeJson(card)]), onnx: new Blob([weights, graphs.wasm]) }),
      1,
    );
    const known = await pool.call((model) => model.knownAnswers()).finally(() => pool.close());
    if (!known.every(Number.isFinite)) throw new InklingError("model-wrong", "Its outputs are not numbers.");
    return {
      name: source.name,
      id: fingerprint([encodeJson(card), weights]),
      card: await this.store(encodeJson({ ...card, known: known.map((value) => Number(value.toFixed(3))) })),
      weights: await this.store(weights),
      graphs: {
        wasm: await this.store(graphs.wasm),
        webgpu: graphs.webgpu && (await this.store(graphs.webgpu)),
      },
    };
  }

  private async store(file: Uint8Array): Promise<Asset> {
    const asset = {
      folder: `models/${fingerprint([file])}`,
      parts: Math.ceil(file.length / PART_BYTES),
      bytes: 0,
    };
    await Promise.all(
      partsOf(asset).map(async (name, at) => {
        const path = join(this.folder, name);
        if (!existsSync(path))
          await replaceFile(path, await pack(file.subarray(at * PART_BYTES, (at + 1) * PART_BYTES)));
        const { size } = await stat(path);
        asset.bytes += size;
      }),
    );
    return asset;
  }

  private has(asset: Asset): boolean {
    return partsOf(asset).every((name) => existsSync(join(this.folder, name)));
  }
}

function poolOf(files: () => Promise<ModelFiles>, size: number): ModelPool {
  return new ModelPool({ devices: async () => ["wasm"], files, start: startModelThread, size });
}
