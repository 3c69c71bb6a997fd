/** Models at build time: fetched by `hub`, converted by `convert`, cached here, and run on threads. */
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InklingError, messageOf } from "../../core/errors.ts";
import { type Asset, assetsIn, type Device, type ModelInfo, partsOf } from "../../core/format/manifest.ts";
import type { ModelCard, ModelFiles, ModelKind } from "../../core/inference/card.ts";
import { assetsOf, readModelFiles } from "../../core/inference/files.ts";
import { ModelPool } from "../../core/inference/pool.ts";
import { partBytes } from "../../core/inference/token-rows.ts";
import { type Bytes, decodeJson, encodeJson } from "../../core/util/bytes.ts";
import { distribute } from "../../core/util/distribute.ts";
import { slicesOf } from "../../core/util/slices.ts";
import { fingerprint, pack, readIfThere, replaceFile } from "../io/files.ts";
import { folderReader } from "../io/folder-reader.ts";
import { packageFile } from "../io/package-files.ts";
import type { Reporter } from "../io/reporter.ts";
import type { BuildModel } from "./build-model.ts";
import { CONVERTER_VERSION, convertModel } from "./convert/convert.ts";
import { type ModelSource, modelSource } from "./model-source.ts";
import { noticeOf, noticePath } from "./notices.ts";
import { nativeRuntime, startModelThread } from "./runtime.ts";

/** Small enough to show progress by, and to lose little when a download breaks off. */
const PART_BYTES = 2 ** 21;
const CONCURRENCY = 8;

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
    const isWhole = kept && assetsIn(kept).every((asset) => this.has(asset));
    if (isWhole && existsSync(noticePath(this.folder, kept))) return kept;

    const refuse = (error: unknown): never => {
      this.reporter.signal?.throwIfAborted();
      throw new InklingError(codeOf(error), `${model} cannot be used as the ${kind}. ${messageOf(error)}`, {
        cause: error,
      });
    };
    const info = isWhole ? kept : await this.convert(source, kind, prefixes).catch(refuse);
    await replaceFile(noticePath(this.folder, info), Buffer.from(await noticeOf(source).catch(refuse)));
    await replaceFile(record, encodeJson(info));
    return info;
  }

  async runtimes(): Promise<Record<Device, Asset>> {
    const assetOf = async (device: Device) =>
      this.store(await readFile(packageFile(`runtime/${device}.wasm`)));
    return { wasm: await assetOf("wasm"), webgpu: await assetOf("webgpu") };
  }

  pool(model: ModelInfo, size: number): ModelPool<BuildModel> {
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
    const { card, weights, rows, graphs } = await convertModel(source.read, kind);
    card.prefixes = {
      query: prefixes.query ?? card.prefixes.query,
      passage: prefixes.passage ?? card.prefixes.passage,
    };
    const files = {
      card: new Blob([encodeJson(card)]),
      onnx: new Blob([weights, graphs.wasm]),
      rows: new Map(
        rows && slicesOf(rows, partBytes(card.rowWidth!)).map((part, at) => [at, new Blob([part])]),
      ),
    };
    const pool = poolOf(async () => files, 1);
    const [known, needed, unrelated] = await pool
      .call(
        async (model) =>
          [
            await model.knownAnswers(),
            await model.knownParts(),
            kind === "embedder" ? Number((await model.unrelated()).toFixed(2)) : undefined,
          ] as const,
      )
      .finally(() => pool.close());
    return {
      name: source.name,
      id: fingerprint([encodeJson(card), weights, rows ?? ""]),
      unrelated,
      card: await this.store(encodeJson({ ...card, known: known.map((value) => Number(value.toFixed(3))) })),
      weights: await this.store(weights),
      rows: rows && { ...(await this.store(rows, partBytes(card.rowWidth!))), needed },
      graphs: {
        wasm: await this.store(graphs.wasm),
        webgpu: graphs.webgpu && (await this.store(graphs.webgpu)),
      },
    };
  }

  private async store(file: Bytes, size = PART_BYTES): Promise<Asset> {
    const parts = slicesOf(file, size);
    const asset = { folder: `models/${fingerprint([file])}`, parts: parts.length, bytes: 0 };
    await distribute(CONCURRENCY, [...partsOf(asset).entries()], async ([at, name]) => {
      const path = join(this.folder, name);
      if (!existsSync(path)) await replaceFile(path, await pack(parts[at]!));
      const { size } = await stat(path);
      asset.bytes += size;
    });
    return asset;
  }

  private has(asset: Asset): boolean {
    return partsOf(asset).every((name) => existsSync(join(this.folder, name)));
  }
}

function poolOf(files: () => Promise<ModelFiles>, size: number): ModelPool<BuildModel> {
  return new ModelPool({ devices: async () => ["wasm"], files, start: startModelThread, size });
}
