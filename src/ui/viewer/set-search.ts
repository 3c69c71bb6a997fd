import type { Hit, Results, SearchOptions } from "inkling-search";
import type { DocSet } from "inkling-search/internal";
import { pause } from "../shared/controller.ts";
import { JoinedSets } from "./joined-sets.ts";
import { type Downloads, keyOf } from "./storage/downloads.ts";

/** How long the host may take before the installed sets answer alone. */
const GRACE_MS = 1500;
const HOST_FAULTS = ["network", "blob-missing", "blob-corrupt"];

/** The sets that results lack because they are not installed. Until it has failed, their host may yet answer. */
export interface Omission {
  sets: readonly { title: string }[];
  hasFailed: boolean;
}

/** Searches all the sets together, or the installed ones alone while the host is late or failing for the others. */
export class SetSearch {
  private readonly all: JoinedSets;
  private readonly installed: JoinedSets;
  /** Once it has been, it gets no grace until it answers. */
  private isHostLate = false;

  constructor(private readonly downloads: Downloads) {
    this.all = new JoinedSets(downloads, () => downloads.sets.value);
    this.installed = new JoinedSets(downloads, () =>
      downloads.sets.value.filter(({ id }) => this.isInstalled(id)),
    );
  }

  /** Changes whenever the same query could get another answer. */
  version(): string {
    return `${this.all.key()} ${this.installed.key()}`;
  }

  /** Those that a search needs the host for. */
  hosted(scope?: string): DocSet[] {
    return this.downloads.sets.value.filter(({ id }) => id === (scope ?? id) && !this.isInstalled(id));
  }

  /** Calls `onOmission` ahead of each result, with what it lacks. */
  async *stream(
    query: string,
    { scope, ...rest }: SearchOptions & { scope?: string },
    onOmission: (omission: Omission | undefined) => void,
  ): AsyncGenerator<Results> {
    const options = { ...rest, filter: scope ? { set: scope } : undefined, languages: "all" as const };
    const sets = this.hosted(scope);
    if (this.hosted().length === 0) this.all.close();
    if (sets.length === 0) return yield* this.installed.stream(query, options);

    const hasInstalled = !scope && sets.length < this.downloads.sets.value.length;
    const nothing: Results = { query, hits: [], stage: "keyword" };
    const stages = this.all.stream(query, options);
    let mayStandIn = true;
    try {
      for (;;) {
        const next = stages.next();
        const graceMs = this.isHostLate && hasInstalled ? 0 : GRACE_MS;
        const isLate = mayStandIn && !(await Promise.race([next, pause(graceMs)]));
        const standIn = () => (hasInstalled ? this.installed.glance(query, options) : nothing);
        const interim = isLate && (await Promise.race([next.then(() => undefined), standIn()]));
        if (interim) {
          this.isHostLate = true;
          onOmission({ sets, hasFailed: false });
          yield interim;
        }
        const { done, value } = await next;
        if (done) return;
        const { shortfall, hits, stage } = value;
        if (hasInstalled && shortfall && HOST_FAULTS.includes(shortfall.code)) break;
        this.isHostLate = false;
        // Later stages take their time over the models, and these results can be used meanwhile.
        mayStandIn = hits.length === 0 && stage === "keyword";
        onOmission(undefined);
        yield value;
      }
    } catch (error) {
      if (!hasInstalled || options.signal?.aborted) throw error;
    }
    onOmission({ sets, hasFailed: true });
    yield* this.installed.stream(query, options);
  }

  /** Ends the workers, with whatever they are waiting for. The next search starts others. */
  close(): void {
    this.all.close();
    this.installed.close();
  }

  async similar(set: string, page: string, options: Pick<SearchOptions, "limit" | "signal">): Promise<Hit[]> {
    const site = await (this.isInstalled(set) ? this.installed : this.all).open();
    return site.similar(page, { ...options, filter: { set } });
  }

  private isInstalled(id: string): boolean {
    return !!this.downloads.copyState(keyOf(id)).saved;
  }
}
