import type { Remote } from "comlink";
import { codeOf } from "../errors.ts";
import { type Call, closedError, type Thread, WorkerGroup } from "./workers.ts";

const RETRY_PAUSE_MS = 10_000;
/** Far longer than any query keeps a worker busy, or than a small script takes on a slow line. */
const HEARTBEAT_MS = 15_000;

/** Connects workers through `group`, and resolves once they can take calls. */
export type Start<Api> = (group: WorkerGroup) => Promise<Call<Api>[]>;

export interface Policy {
  /** Work whose worker dies is run once more, on new workers. Only for work that may be run twice. */
  retries?: boolean;
  /** Not if the workers before these died as recently as this. */
  retryPauseMs?: number;
  /** An error of the work that counts as its worker's death. */
  isFatal?(error: unknown): boolean;
  /** Any error of the work spoils the workers, not only their death. */
  isFragile?: boolean;
  /** How long to refuse work after this failure, which is one of `failures` since work last succeeded. */
  backoffMs?(failures: readonly unknown[]): number;
}

interface Generation<Api> {
  group: WorkerGroup;
  workers: Promise<Call<Api>[]>;
  /** Set at its failure. */
  mayRetry?: boolean;
}

/** Keeps workers running: they start when they are first needed, and again after a failure. */
export class Supervisor<Api> {
  /** Whether the workers have started, and no call has failed them. One that died idle is simply started again. */
  isReady = false;
  private current: Generation<Api> | undefined;
  private failures: unknown[] = [];
  private failedAt = -Infinity;
  private refusal: { until: number; error: unknown } | undefined;

  constructor(
    private readonly start: Start<Api>,
    private readonly policy: Policy = {},
  ) {}

  async ready(): Promise<void> {
    await this.generation().workers;
  }

  /** Calls the first worker. */
  readonly call: Call<Api> = (run) => this.run(([first]) => first!(run));

  /** An abort of `signal` is no failure of the workers. */
  async run<Value>(
    work: (workers: Call<Api>[]) => Promise<Value>,
    signal?: AbortSignal,
    isRetry = false,
  ): Promise<Value> {
    const generation = this.generation();
    const workers = await generation.workers;
    try {
      const value = await work(workers);
      this.failures = [];
      return value;
    } catch (error) {
      const isAborted = signal?.aborted && error === signal.reason;
      const isSpoiled = !isAborted && (this.policy.isFragile || this.policy.isFatal?.(error));
      if (error !== generation.group.reason && !isSpoiled) throw error;
      this.fail(generation, error);
      if (isRetry || !generation.mayRetry) throw generation.group.reason;
      return this.run(work, signal, true);
    }
  }

  /** Frees the workers until the next call. */
  stop(): void {
    this.isReady = false;
    this.current?.group.close();
  }

  close(error: unknown = closedError()): void {
    this.refusal = { until: Infinity, error };
    this.isReady = false;
    this.current?.group.close(error);
  }

  private generation(): Generation<Api> {
    if (this.refusal && Date.now() < this.refusal.until) throw this.refusal.error;
    if (this.current && !this.current.group.reason) return this.current;
    const group = new WorkerGroup();
    const generation: Generation<Api> = { group, workers: this.start(group) };
    generation.workers.then(
      () => Object.assign(this, { isReady: !group.reason }),
      (error) => this.fail(generation, error),
    );
    this.current = generation;
    return generation;
  }

  /** Every call that was under way reports the failure, and the first one counts. */
  private fail(generation: Generation<Api>, error: unknown): void {
    generation.group.close(error);
    const { reason } = generation.group;
    if (generation === this.current) this.isReady = false;
    if (generation.mayRetry !== undefined || codeOf(reason) === "closed") return;
    const { retries = false, retryPauseMs = RETRY_PAUSE_MS, isFatal, backoffMs } = this.policy;
    const [now, hasDied] = [Date.now(), codeOf(reason) === "worker-failed" || !!isFatal?.(reason)];
    generation.mayRetry = retries && hasDied && now - this.failedAt >= retryPauseMs;
    this.failedAt = now;
    if (!backoffMs || this.refusal?.until === Infinity) return;
    this.failures.push(reason);
    this.refusal = { until: now + backoffMs(this.failures), error: reason };
  }
}

/** Starts a single worker of a browser, which is ready once `setUp` has run in it. */
export function oneWorker<Api>(
  spawn: () => Thread,
  setUp: (api: Remote<Api>) => Promise<unknown>,
): Start<Api> {
  return async (group) => {
    const call = group.connect<Api>(spawn(), HEARTBEAT_MS);
    await call(setUp);
    return [call];
  };
}
