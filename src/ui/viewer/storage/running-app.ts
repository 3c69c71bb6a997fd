import type { Host } from "./host.ts";
import { RUNNING_APP } from "./stored-files.ts";

/**
 * Reloads the page once its version of the app is neither on the host nor on the device, since it could then start no
 * worker. The address keeps the reader's place.
 */
export function reloadWhenAppIsGone(host: Host, isBusy: () => boolean): void {
  // A page that was out of date from the start would only be loaded again.
  let wasThere = false;
  host.catalog.subscribe(async (catalog) => {
    if (catalog?.app.folder === RUNNING_APP || (await isSaved().catch(() => false))) wasThere = true;
    else if (catalog && wasThere && !isBusy()) location.reload();
  });
}

async function isSaved(): Promise<boolean> {
  return !!(await caches.match(import.meta.url));
}
