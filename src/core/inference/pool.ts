import type { Remote } from "comlink";
import { codeOf, InklingError } from "../errors.ts";
import type { Device } from "../format/manifest.ts";
import { Supervisor } from "../rpc/supervisor.ts";
import { type Call, closedError, type Thread, type WorkerGroup } from "../rpc/workers.ts";
import { distribute } from "../util/distribute.ts";
import { getOrAdd } from "../util/maps.ts";
import type { ModelFiles } from "./card.ts";
import type { Model } from "./model.ts";

/** A runtime that cannot start may hang rather than fail. */
const LOAD_TIMEOUT_MS = 120_000;
/** After this many failures in a row the pool backs off, so that a model that cannot run is not loaded at every keystroke. */
const MAX_FAILURES = 3;
/** Doubled by each further failure. */
const BACKOFF_MS = 60_000;

/** For a platform on which starting a model can end the whole program. */
export interface CrashGuard {
  /** Rejects if this start has lately done so. */
  check(): Promise<void>;
  watch<Value>(start: () => Promise<Value>): Promise<Value>;
}

export interface PoolOptions {
  /** Best first. Each but the last is given up at its first failure. */
  devices(): Promise<Device[]>;
  files(device: Device): Promise<ModelFiles>;
  start(device: Device): Thread;
  guard?(device: Device): CrashGuard | undefined;
  /** A worker that takes longer over a job has failed: a lost GPU, or a worker that was ended, may never say so. */
  timeoutMs?: number;
  /** How many workers share the work on a CPU. A GPU gets one. */
  size: number;
  /** How many threads each of them has. */
  threads?: number;
}

/** Workers that hold the same model, on the best device that can run it. */
export class ModelPool<Api extends Model = Model> {
  private readonly supervisors = new Map<Device, Supervisor<Api>>();
  private readonly givenUp = new Set<Device>();
  private isClosed = false;

  constructor(private readonly options: PoolOptions) {}

  /** Where the model runs, once it is loaded. */
  get device(): Device | undefined {
    return [...this.supervisors].find(([, { isReady }]) => isReady)?.[0];
  }

  load(): Promise<void> {
    return this.onBestDevice((supervisor) => supervisor.ready());
  }

  /** Runs a job for each item, in order, and starts no more once the signal aborts. */
  map<Item, Output>(
    items: readonly Item[],
    job: (model: Remote<Api>, item: Item) => Promise<Output>,
    signal?: AbortSignal,
  ): Promise<Output[]> {
    const runAll = (workers: Call<Api>[], device: Device) =>
      distribute(workers.length, items, (item, lane) => {
        signal?.throwIfAborted();
        const output = workers[lane]!((model) => job(model, item));
        return within(this.options.timeoutMs, output, `The model stopped answering on ${device}.`);
      });
    return this.onBestDevice(
      (supervisor, device) => supervisor.run((all) => runAll(all, device), signal),
      signal,
    );
  }

  async call<Output>(job: (model: Remote<Api>) => Promise<Output>, signal?: AbortSignal): Promise<Output> {
    return (await this.map([job], (model) => job(model), signal))[0]!;
  }

  close(): void {
    this.isClosed = true;
    for (const supervisor of this.supervisors.values()) supervisor.close();
  }

  private async onBestDevice<Value>(
    use: (supervisor: Supervisor<Api>, device: Device) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    const devices = (await this.options.devices()).filter((device) => !this.givenUp.has(device));
    if (this.isClosed) throw closedError();
    const [device, isLast] = [devices[0]!, devices.length === 1];
    // After any error, Transformers.js repeats it to every later call.
    const policy = { isFragile: true, retries: isLast, backoffMs };
    const supervisor = getOrAdd(
      this.supervisors,
      device,
      () => new Supervisor((group) => this.start(device, group), policy),
    );
    try {
      return await use(supervisor, device);
    } catch (error) {
      // A network that fails says nothing about the device.
      if (isLast || error === signal?.reason || codeOf(error) === "network") throw error;
      this.givenUp.add(device);
      supervisor.close();
      return this.onBestDevice(use, signal);
    }
  }

  private async start(device: Device, group: WorkerGroup): Promise<Call<Api>[]> {
    const { options } = this;
    const guard = options.guard?.(device);
    await guard?.check();
    const files = await options.files(device);
    const spawn = async () => {
      if (group.reason) throw group.reason;
      const call = group.connect<Api>(options.start(device));
      const loaded = call((model) =>
        (model as Remote<Model>).load(files, device === "wasm" ? options.threads : 1),
      );
      await within(LOAD_TIMEOUT_MS, loaded, `The model did not start on ${device}.`).catch((error) => {
        // Its numbers would be wrong the next time too.
        if (codeOf(error) === "model-wrong") this.supervisors.get(device)!.close(error);
        throw error;
      });
      return call;
    };
    const spawnAll = () => Promise.all(Array.from({ length: device === "webgpu" ? 1 : options.size }, spawn));
    return guard ? guard.watch(spawnAll) : spawnAll();
  }
}

function backoffMs(failures: readonly unknown[]): number {
  const isCrash = (error: unknown) => ["worker-failed", "model-failed"].includes(codeOf(error));
  const surplus = failures.filter(isCrash).length - MAX_FAILURES;
  return surplus >= 0 && isCrash(failures.at(-1)) ? BACKOFF_MS * 2 ** surplus : 0;
}

function within<Value>(ms: number | undefined, work: Promise<Value>, message: string): Promise<Value> {
  if (ms === undefined) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new InklingError("model-failed", message)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
