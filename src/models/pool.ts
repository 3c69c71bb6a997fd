import type { Remote } from "comlink";
import { abortable } from "../async/abortable.ts";
import { distribute } from "../async/distribute.ts";
import { type Connection, connect, type Thread } from "../async/remote.ts";
import { codeOf, InklingError } from "../errors.ts";
import type { Device } from "../store/manifest.ts";
import type { ModelFiles } from "./card.ts";
import type { Model } from "./model.ts";

/** A runtime that cannot start may hang rather than fail. */
const LOAD_DEADLINE_MS = 120_000;

export interface PoolOptions {
  /** Best first. Each but the last is given up at its first failure. */
  devices(): Promise<Device[]>;
  files(device: Device): Promise<ModelFiles>;
  start(device: Device): Thread;
  /** How many workers share the work on a CPU. A GPU gets one. */
  size: number;
}

interface Team {
  device: Device;
  workers: Connection<Model>[];
  isLastResort: boolean;
}

/** Workers that hold the same model. They start when first needed, and are replaced after a failure. */
export class ModelPool {
  /** Where the model runs, once it is loaded. */
  device: Device | undefined;
  private team: Promise<Team> | undefined;
  private readonly workers = new Set<Connection<Model>>();
  private readonly givenUp = new Set<Device>();
  /** Set when trying again cannot help. */
  private ended: unknown;

  constructor(private readonly options: PoolOptions) {}

  async load(): Promise<void> {
    await this.ready();
  }

  /** Runs a job for each item, in order, and starts no more once the signal aborts. */
  async map<Item, Output>(
    items: readonly Item[],
    job: (model: Remote<Model>, item: Item) => Promise<Output>,
    signal?: AbortSignal,
  ): Promise<Output[]> {
    const loading = this.ready();
    const team = await loading;
    try {
      return await distribute(team.workers, items, (worker, item) => {
        signal?.throwIfAborted();
        return worker.call((model) => job(model, item));
      });
    } catch (error) {
      if (signal?.aborted && error === signal.reason) throw error;
      if (this.team === loading) this.disband();
      if (team.isLastResort) throw error;
      this.givenUp.add(team.device);
      return this.map(items, job, signal);
    }
  }

  async call<Output>(job: (model: Remote<Model>) => Promise<Output>): Promise<Output> {
    return (await this.map([job], (model) => job(model)))[0]!;
  }

  close(): void {
    this.ended = new InklingError("closed", "This search has been closed.");
    this.disband();
  }

  private ready(): Promise<Team> {
    this.team ??= this.assemble().catch((error) => {
      if (codeOf(error) === "model-wrong") this.ended = error;
      this.disband();
      throw error;
    });
    return this.team;
  }

  private async assemble(): Promise<Team> {
    if (this.ended) throw this.ended;
    const [device, ...others] = (await this.options.devices()).filter((device) => !this.givenUp.has(device));
    try {
      const files = await this.options.files(device!);
      if (this.ended) throw this.ended;
      const length = device === "webgpu" ? 1 : this.options.size;
      const workers = await Promise.all(Array.from({ length }, () => this.hire(device!, files)));
      this.device = device;
      return { device: device!, workers, isLastResort: others.length === 0 };
    } catch (error) {
      // A network that fails says nothing about the device.
      if (others.length === 0 || codeOf(error) === "network") throw error;
      this.dismiss();
      this.givenUp.add(device!);
      return this.assemble();
    }
  }

  private async hire(device: Device, files: ModelFiles): Promise<Connection<Model>> {
    const worker = connect<Model>(this.options.start(device));
    this.workers.add(worker);
    const deadline = AbortSignal.timeout(LOAD_DEADLINE_MS);
    await abortable(
      worker.call((model) => model.load(files)),
      deadline,
    ).catch((error) => {
      throw deadline.aborted
        ? new InklingError("model-failed", `The model did not start on ${device}.`)
        : error;
    });
    return worker;
  }

  private disband(): void {
    this.dismiss();
    this.team = undefined;
    this.device = undefined;
  }

  private dismiss(): void {
    for (const worker of this.workers) worker.close();
    this.workers.clear();
  }
}
