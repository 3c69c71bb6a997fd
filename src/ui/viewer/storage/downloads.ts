/** What the viewer keeps on the device: its downloads, and the reader's own files. */
import { computed, signal } from "@preact/signals";
import { InklingError, type SaveOptions } from "inkling-search";
import { abortable, type DocSet, type Download, storageName, withLock } from "inkling-search/internal";
import { Copy, type Saved } from "./copy.ts";
import { Host } from "./host.ts";
import { causeOf } from "./problems.ts";
import { startServiceWorker } from "./service-worker.ts";
import { RUNNING_APP, VIEWER_URL } from "./stored-files.ts";
import { storedSignal } from "./stored-signal.ts";

export const APP = "app";
export const MODELS = "models";
export const keyOf = (setId: string) => `set:${setId}`;

/** Whether two versions have the same pages and index. Their inventories may still differ, in a viewer's own scripts. */
export function isSameSet(set: DocSet, other: Partial<DocSet> | undefined): boolean {
  return set.folder === other?.folder && set.contents === other.contents;
}

/** What is known of one download on this device. */
export interface CopyState {
  saved?: Saved;
  /** Whether every file of `saved` was found intact. Unknown until they have been read. */
  isWhole?: boolean;
  /** Whether a download was stopped before it was done. */
  isPartial?: boolean;
  /** The share that is done, while it is being saved. */
  progress?: number;
  problem?: string;
}

/** What the host offers and what this device holds: the app, the models and the sets. */
export class Downloads {
  readonly host = new Host();
  readonly catalog = this.host.catalog;
  readonly copyStates = signal<Record<string, CopyState>>({});
  /** False on plain HTTP, and where the browser refuses storage. */
  readonly canSave = signal(true);
  readonly storage = signal<{ usedBytes?: number; quotaBytes?: number; isPersistent?: boolean }>({});
  /** The titles of what was saved. Kept apart from the copies, in storage that eviction usually spares. */
  private readonly expected = storedSignal<Record<string, string>>("saved", {});
  /** The titles of what has gone without the reader's asking. */
  readonly lost = signal<Record<string, string>>({});

  /** The sets that can be read now. A saved one is used in its saved version, until it is updated. */
  readonly sets = computed((): DocSet[] => {
    const saved = this.savedSets.value;
    const offered = this.catalog.value?.sets ?? [];
    return [
      ...offered.map((set) => saved.find(({ id }) => id === set.id) ?? set),
      ...saved.filter((set) => !offered.some(({ id }) => id === set.id)),
    ];
  });
  /** The sets that the host last offered, and that cannot be read until it answers. */
  readonly setsOutOfReach = computed(() =>
    this.catalog.value ? [] : this.host.knownSets.value.filter(({ id }) => !this.copyState(keyOf(id)).saved),
  );
  private readonly savedSets = computed(() =>
    Object.entries(this.copyStates.value).flatMap(([key, { saved }]) =>
      saved && key.startsWith(keyOf("")) ? [saved as DocSet] : [],
    ),
  );

  /** The folders of the saved models, with the older ones that saved sets still need. */
  private readonly modelFolders = signal<string[]>([]);
  private readonly running = new Map<string, AbortController>();
  private readonly otherTabs = new BroadcastChannel(storageName(VIEWER_URL, "shelf"));
  private service = Promise.resolve(false);

  /** Resolves once there is something to show. */
  async open(): Promise<void> {
    this.service = startServiceWorker();
    this.service.then((isRunning) => isRunning || this.cannotSave());
    this.otherTabs.onmessage = () => this.readCopies();
    addEventListener("online", () => this.refresh());
    addEventListener("offline", () => this.refresh());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) return;
      this.readCopies();
      this.host.check();
    });
    const fresh = this.refresh();
    await this.readCopies();
    this.catalog.subscribe(() => this.isOutdated(APP) && this.install(APP));
    await (this.savedSets.value.length > 0 ? this.service : fresh);
  }

  copyState(key: string): CopyState {
    return this.copyStates.value[key] ?? {};
  }

  offer(key: string): Download | undefined {
    const { app, models, sets = [] } = this.catalog.value ?? {};
    return key === APP ? app : key === MODELS ? models : sets.find(({ id }) => keyOf(id) === key);
  }

  isOutdated(key: string): boolean {
    const [{ saved }, offer] = [this.copyState(key), this.offer(key)];
    return !!saved && !!offer && saved.inventory.hash !== offer.inventory.hash;
  }

  /** Whether the saved models are those that the set's index was made for. */
  hasModelsOf({ modelFolders }: DocSet): boolean {
    return modelFolders.every((folder) => this.modelFolders.value.includes(folder));
  }

  get isSaving(): boolean {
    return this.running.size > 0;
  }

  /** Asks the host what it offers now. The saved app follows by itself. */
  refresh(): Promise<void> {
    return this.host.refresh();
  }

  /** Installs, resumes, repairs or updates. A failure is kept as the copy's problem, and leaves the old copy in use. */
  async install(key: string, imported?: { set: DocSet; fetch: SaveOptions["fetch"] }): Promise<void> {
    if (this.running.has(key)) return;
    const { signal } = this.running.set(key, new AbortController()).get(key)!;
    this.change(key, { progress: 0, problem: undefined });
    if (key !== APP) this.persist();
    try {
      if (!(await this.service)) throw new Error("This browser keeps no offline copies here.");
      const download = imported ? this.markImported(imported.set) : await this.latest(key, signal);
      // Nothing is of use offline without the app. An import does not wait for the host to bring a newer one.
      const app = key === APP ? undefined : this.offer(APP);
      const hasApp = imported
        ? this.copyState(APP).saved
        : this.copyState(APP).isWhole && !this.isOutdated(APP);
      const steps = [...(app && !hasApp ? [[APP, app] as const] : []), [key, download] as const];
      const totalBytes = steps.reduce((sum, [, { bytes }]) => sum + bytes, 0);
      let doneBytes = 0;
      for (const [step, version] of steps) {
        await this.save(step, version, {
          signal,
          fetch: step === key ? imported?.fetch : undefined,
          onProgress: ({ loadedBytes }) => {
            const progress = Math.floor((100 * (doneBytes + loadedBytes)) / totalBytes) / 100;
            const shown = this.copyState(key).progress;
            if (shown !== undefined && progress > shown) this.change(key, { progress });
          },
        });
        doneBytes += version.bytes;
      }
      if (key !== APP) this.expect(key, key === MODELS ? "the models" : (download as DocSet).title);
    } catch (error) {
      if (!signal.aborted) this.change(key, { problem: causeOf(error) });
    }
    this.running.delete(key);
    await this.announce();
    this.change(key, { progress: undefined });
  }

  pause(key: string): void {
    this.running.get(key)?.abort();
  }

  async remove(key: string): Promise<void> {
    this.expect(key, undefined);
    const problem = await this.exclusively(key, () => new Copy(key).remove()).then(() => undefined, causeOf);
    this.change(key, { problem });
    await this.announce();
  }

  /** Reads every file of each copy that has not been read since the page opened. */
  async checkAll(): Promise<void> {
    for (const key of Object.keys(this.copyStates.peek()).sort()) {
      await this.exclusively(key, async () => {
        const { saved, isWhole } = this.copyState(key);
        if (saved && isWhole === undefined) this.change(key, { isWhole: await new Copy(key).isWhole(saved) });
      });
    }
  }

  /** Notes that something should be here from now on, or no longer. */
  expect(key: string, title: string | undefined): void {
    const others = (titles: Record<string, string>) =>
      Object.entries(titles).filter(([other]) => other !== key);
    this.expected.value = Object.fromEntries([
      ...others(this.expected.peek()),
      ...(title ? [[key, title]] : []),
    ]);
    this.lost.value = Object.fromEntries(others(this.lost.peek()));
  }

  /** Reports the loss, if this was expected. */
  miss(key: string): void {
    const title = this.expected.peek()[key];
    if (title) this.lost.value = { ...this.lost.peek(), [key]: title };
  }

  /** Asks the browser not to evict this origin's storage. */
  async persist(): Promise<void> {
    await navigator.storage?.persist().catch(() => {});
    await this.measure();
  }

  async measure(): Promise<void> {
    const { storage } = navigator;
    const [estimate, isPersistent] = await Promise.all([storage?.estimate?.(), storage?.persisted()]).catch(
      () => [],
    );
    this.storage.value = { usedBytes: estimate?.usage, quotaBytes: estimate?.quota, isPersistent };
  }

  /** The version that the host offers now, unless it would replace one that the reader only meant to repair. */
  private async latest(key: string, signal: AbortSignal): Promise<Download> {
    const isRepair = this.copyState(key).saved && !this.isOutdated(key);
    if (key !== APP) await abortable(this.refresh(), signal);
    const offer = this.offer(key);
    if (!offer)
      throw new Error(this.catalog.value ? "The host no longer offers it." : "The host cannot be reached.");
    if (isRepair && this.isOutdated(key))
      throw new Error(
        "The host now has another version, so this one cannot be repaired. Update replaces it.",
      );
    return offer;
  }

  private markImported(set: DocSet): Saved {
    return { ...set, isImported: !isSameSet(set, this.offer(keyOf(set.id))) };
  }

  private save(key: string, download: Saved, options: SaveOptions): Promise<void> {
    const copy = new Copy(key);
    const prune = () =>
      copy.prune([RUNNING_APP, ...this.savedSets.value.flatMap((set) => set.modelFolders)]).catch(() => {});
    const save = async () => {
      await copy.save(download, options).catch(async (error) => {
        // Half a copy is worth keeping for the next try, but not the last of the room.
        if (error instanceof InklingError && error.code === "quota") await prune();
        throw error;
      });
      this.change(key, { saved: download, isWhole: true });
      this.otherTabs.postMessage(key);
      await prune();
    };
    return this.exclusively(key, save, options.signal);
  }

  private exclusively(key: string, work: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    return withLock(storageName(VIEWER_URL, key), work, signal);
  }

  private announce(): Promise<void> {
    this.otherTabs.postMessage("changed");
    return this.readCopies();
  }

  private async readCopies(): Promise<void> {
    try {
      const copies = await Copy.all();
      const records = new Map(
        await Promise.all(copies.map(async (copy) => [copy.key, await copy.record()] as const)),
      );
      const known = [
        ...records.keys(),
        ...Object.keys(this.copyStates.peek()),
        ...Object.keys(this.expected.peek()),
      ];
      for (const key of new Set(
        known.filter((key) => [APP, MODELS].includes(key) || key.startsWith(keyOf(""))),
      )) {
        const saved = records.get(key);
        const isSame = saved && saved.inventory.hash === this.copyState(key).saved?.inventory.hash;
        if (!isSame) this.change(key, { saved, isWhole: undefined });
        this.change(key, { isPartial: records.has(key) && !saved });
        if (!saved) this.miss(key);
      }
      this.modelFolders.value = records.get(MODELS) ? await new Copy(MODELS).folders() : [];
    } catch {
      this.cannotSave();
    }
    await this.measure();
  }

  private cannotSave(): void {
    this.canSave.value = false;
  }

  private change(key: string, changes: CopyState): void {
    const copyStates = this.copyStates.peek();
    this.copyStates.value = { ...copyStates, [key]: { ...copyStates[key], ...changes } };
  }
}
