import { batch, signal } from "@preact/signals";
import { CATALOG_FILE, CATALOG_FORMAT, type Catalog } from "inkling-search/internal";
import { pause } from "../../shared/controller.ts";
import { fetchFile } from "./stored-files.ts";
import { storedSignal } from "./stored-signal.ts";

const TIMEOUT_MS = 10_000;
/** How long a reader is kept waiting for the catalog. */
const PATIENCE_MS = 2000;
/** A host that fails is asked again, ever more rarely. */
const RETRY_MS = { first: 2000, last: 120_000 };

/** What the viewer's host offers. */
export class Host {
  /** Undefined until the host has answered, and while it cannot be reached. */
  readonly catalog = signal<Catalog | undefined>(undefined);
  readonly isUnreachable = signal(false);
  /** The sets of the last catalog that this device saw. */
  readonly knownSets = storedSignal<{ id: string; title: string }[]>("offered", []);
  private asking: Promise<void> | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;

  /** Asks now, whatever is under way. A failure is kept in `isUnreachable`. */
  refresh(retryMs = RETRY_MS.first): Promise<void> {
    const asking: Promise<void> = fetchCatalog().then((catalog) => {
      // An earlier request that times out must not undo a later one.
      if (this.asking !== asking) return this.asking;
      this.asking = undefined;
      clearTimeout(this.retry);
      if (!catalog)
        this.retry = setTimeout(() => this.refresh(Math.min(2 * retryMs, RETRY_MS.last)), retryMs);
      return batch(() => {
        if (catalog) this.knownSets.value = catalog.sets.map(({ id, title }) => ({ id, title }));
        [this.catalog.value, this.isUnreachable.value] = [catalog, !catalog];
      });
    });
    this.asking = asking;
    return asking;
  }

  /** Asks, unless that is under way. Resolves soon, with the catalog if the host has given it by then. */
  async check(): Promise<Catalog | undefined> {
    const answered = (this.asking ?? this.refresh()).then(() => this.catalog.peek());
    return (await Promise.race([answered, pause(PATIENCE_MS)])) ?? undefined;
  }
}

async function fetchCatalog(): Promise<Catalog | undefined> {
  try {
    const file = await fetchFile(CATALOG_FILE, {
      cache: "no-cache",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const catalog: Catalog = JSON.parse(await file.text());
    return catalog.inklingViewer === CATALOG_FORMAT ? catalog : undefined;
  } catch {
    return undefined;
  }
}
