import type { Remote } from "comlink";
import type { CrashGuard } from "../../browser/models/crash-guard.ts";
import { codeOf, InklingError } from "../errors.ts";
import type { Device } from "../format/manifest.ts";
import { type Connection, connect, type Thread } from "../rpc/connection.ts";
import { distribute } from "../util/distribute.ts";
import type { ModelFiles } from "./card.ts";
import type { Model } from "./model.ts";

/** A runtime that cannot start may hang rather than fail. */
const LOAD_DEADLINE_MS = 120_000;
/** After this many failures in a row the pool rests, so that a model that cannot run is not loaded at every keystroke. */
const STRIKES = 3;
/** Doubled by each further failure. */
const REST_MS = 60_000;

export interface PoolOptions {
  /** Best first. Each but the last is given up at its first failure. */
  devices(): Promise<Device[]>;
  files(device: Device): Promise<ModelFiles>;
  start(device: Device): Thread;
  guard?(device: Device): CrashGuard | undefined;
  /** A worker that takes longer over a job has failed: a lost GPU, or a worker that was ended, may never say so. */
  patienceMs?: number;
  /** How many workers share the work on a CPU. A GPU gets one. */
  size: number;
  /** How many threads each of them has. */
  threads?: number;
}

interface Team {
  device: Device;
  workers: Connection<Model>[];
  isLastResort: boolean;
  failure?: unknown;
}

/** Workers that hold the same model. They start when first needed, and are replaced after a failure. */
export class ModelPool<Api extends Model = Model> {
  /** Where the model runs, once it is loaded. */
  device: Device | undefined;
  private team: Promise<Team> | undefined;
  private readonly workers = new Set<Connection<Model>>();
  private readonly givenUp = new Set<Device>();
  /** Set when trying again cannot help. */
  private ended: unknown;
  private strikes = 0;
  private rest: { until: number; cause: unknown } | undefined;

  constructor(private readonly options: PoolOptions) {}

  async load(): Promise<void> {
    await this.ready();
  }

  /** Runs a job for each item, in order, and starts no more once the signal aborts. */
  async map<Item, Output>(
    items: readonly Item[],
    job: (model: Remote<Api>, item: Item) => Promise<Output>,
    signal?: AbortSignal,
  ): Promise<Output[]> {
    const loading = this.ready();
    const team = await loading;
    try {
      const outputs = await distribute(team.workers, items, (worker, item) => {
        signal?.throwIfAborted();
        return within(
          this.options.patienceMs,
          worker.call((model) => job(model as Remote<Api>, item)),
          `The model stopped answering on ${team.device}.`,
        );
      });
      this.strikes = 0;
      return outputs;
    } catch (error) {
      if (signal?.aborted && error === signal.reason) throw error;
      // Other jobs learn of the first one's failure only as a closed worker.
      team.failure ??= error;
      if (this.team === loading) {
        this.disband();
        if (team.isLastResort) this.strike(error);
      }
      if (!team.isLastResort) this.givenUp.add(team.device);
      else if (codeOf(team.failure) !== "worker-failed" || this.strikes > 1) throw team.failure;
      return this.map(items, job, signal);
    }
  }

  async call<Output>(job: (model: Remote<Api>) => Promise<Output>): Promise<Output> {
    return (await this.map([job], (model) => job(model)))[0]!;
  }

  close(): void {
    this.ended = new InklingError("closed", "This search has been closed.");
    this.disband();
  }

  private ready(): Promise<Team> {
    if (this.rest && Date.now() < this.rest.until && !this.ended) return Promise.reject(this.rest.cause);
    this.team ??= this.assemble().catch((error) => {
      if (codeOf(error) === "model-wrong") this.ended = error;
      this.strike(error);
      this.disband();
      throw error;
    });
    return this.team;
  }

  private strike(cause: unknown): void {
    if (!["worker-failed", "model-failed"].includes(codeOf(cause)) || ++this.strikes < STRIKES) return;
    this.rest = { until: Date.now() + REST_MS * 2 ** (this.strikes - STRIKES), cause };
  }

  private async assemble(): Promise<Team> {
    if (this.ended) throw this.ended;
    const [device, ...others] = (await this.options.devices()).filter((device) => !this.givenUp.has(device));
    try {
      const guard = this.options.guard?.(device!);
      await guard?.check();
      const files = await this.options.files(device!);
      const length = device === "webgpu" ? 1 : this.options.size;
      const hireAll = () => Promise.all(Array.from({ length }, () => this.hire(device!, files)));
      const workers = await (guard ? guard.watch(hireAll) : hireAll());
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
    if (this.ended) throw this.ended;
    const worker = connect<Model>(this.options.start(device));
    this.workers.add(worker);
    await within(
      LOAD_DEADLINE_MS,
      worker.call((model) => model.load(files, device === "wasm" ? this.options.threads : 1)),
      `The model did not start on ${device}.`,
    );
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

function within<Value>(ms: number | undefined, work: Promise<Value>, message: string): Promise<Value> {
  if (ms === undefined) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new InklingError("model-failed", message)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
