/** Models at build time: fetched by `hub`, converted by `convert`, cached here, and run on threads. */
import { readFile } from "node:fs/promises";
import { codeOf, InklingError, messageOf } from "../../core/errors.ts";
import { type Asset, assetsIn, type Device, type ModelInfo } from "../../core/format/manifest.ts";
import type { ModelFiles, ModelKind } from "../../core/inference/card.ts";
import { assetsOf, readModelFiles } from "../../core/inference/files.ts";
import { ModelPool } from "../../core/inference/pool.ts";
import { partBytes } from "../../core/inference/token-rows.ts";
import { decodeJson, encodeJson } from "../../core/util/bytes.ts";
import { slicesOf } from "../../core/util/slices.ts";
import { fingerprint } from "../io/files.ts";
import { packageFile } from "../io/package-files.ts";
import type { Reporter } from "../io/reporter.ts";
import { AssetStore } from "./asset-store.ts";
import type { BuildModel } from "./build-model.ts";
import { CacheFolder } from "./cache-folder.ts";
import type { Stated } from "./convert/card.ts";
import { CONVERTER_VERSION, convertModel } from "./convert/convert.ts";
import { type ModelSource, modelSource } from "./model-source.ts";
import { noticeOf } from "./notices.ts";
import { nativeRuntime, startModelThread } from "./runtime.ts";

/** One build's converted models. */
export class ModelCache {
  readonly folder: CacheFolder;
  readonly assets: AssetStore;
  private readonly notices = new Map<string, Uint8Array>();

  /** Part of every key, since the two runtimes round differently. */
  get runtime(): "native" | "wasm" {
    return nativeRuntime() ? "native" : "wasm";
  }

  constructor(
    folder: string,
    private readonly reporter: Reporter,
  ) {
    this.folder = new CacheFolder(folder, reporter);
    this.assets = new AssetStore(this.folder);
  }

  async prepare(model: string, kind: ModelKind, stated: Stated = {}): Promise<ModelInfo> {
    const source = modelSource(model, this.folder, this.reporter);
    const key = fingerprint([
      JSON.stringify([CONVERTER_VERSION, this.runtime, source.identity, kind, stated]),
    ]);
    const record = `converted/${key}.json`;
    const kept = await this.folder.read(record).then((bytes) => bytes && decodeJson<ModelInfo>(bytes));
    const isWhole =
      kept && (await Promise.all(assetsIn(kept).map((asset) => this.assets.load(asset)))).every(Boolean);
    if (isWhole && (await this.notice(kept))) return kept;

    const refuse = (error: unknown): never => {
      this.reporter.signal?.throwIfAborted();
      throw new InklingError(codeOf(error), `${model} cannot be used as the ${kind}. ${messageOf(error)}`, {
        cause: error,
      });
    };
    const info = isWhole ? kept : await this.convert(source, kind, stated).catch(refuse);
    const notice = Buffer.from(await noticeOf(source).catch(refuse));
    this.notices.set(noticeName(info), notice);
    await this.folder.write(noticeName(info), notice);
    await this.folder.write(record, encodeJson(info));
    return info;
  }

  async notice(model: ModelInfo): Promise<Uint8Array | undefined> {
    const name = noticeName(model);
    const notice = this.notices.get(name) ?? (await this.folder.read(name));
    if (notice) this.notices.set(name, notice);
    return notice;
  }

  async runtimes(): Promise<Record<Device, Asset>> {
    const assetOf = async (device: Device) =>
      this.assets.add(await readFile(packageFile(`runtime/${device}.wasm`)));
    return { wasm: await assetOf("wasm"), webgpu: await assetOf("webgpu") };
  }

  /** For a model that `prepare` has given. */
  pool(model: ModelInfo, size: number): ModelPool<BuildModel> {
    const read = async (name: string) => new Blob([await this.assets.unpacked(name)]);
    return poolOf(() => readModelFiles(assetsOf(model, "wasm"), read), size);
  }

  private async convert(source: ModelSource, kind: ModelKind, stated: Stated): Promise<ModelInfo> {
    const { card, isPoolingAssumed, weights, rows, graphs } = await convertModel(source.read, kind, stated);
    if (isPoolingAssumed)
      this.reporter.note(
        "The embedder's files do not say how it pools, so the mean is used. If it was trained on the first token, give --pooling cls.",
      );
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
      card: await this.assets.add(
        encodeJson({ ...card, known: known.map((value) => Number(value.toFixed(3))) }),
      ),
      weights: await this.assets.add(weights),
      rows: rows && { ...(await this.assets.add(rows, partBytes(card.rowWidth!))), needed },
      graphs: {
        wasm: await this.assets.add(graphs.wasm),
        webgpu: graphs.webgpu && (await this.assets.add(graphs.webgpu)),
      },
    };
  }
}

function noticeName({ name, id }: ModelInfo): string {
  return `notices/${fingerprint([name, id])}.txt`;
}

function poolOf(files: () => Promise<ModelFiles>, size: number): ModelPool<BuildModel> {
  return new ModelPool({ devices: async () => ["wasm"], files, start: startModelThread, size });
}
