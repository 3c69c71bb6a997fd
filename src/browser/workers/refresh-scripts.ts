/** Those that a site's search needs, and that must be of one version. */
export const SCRIPTS = [
  ...["inkling", "widget", "widget-panel", "widget-passage", "widget-translations"],
  ...["search-worker", "wasm-worker", "webgpu-worker"],
].map((name) => `${name}.js`);

/**
 * Replaces the browser's copies of scripts beside this one. Under long cache headers it would otherwise keep an error
 * page, or an older Inkling, for as long as it was told to.
 */
export function refreshScripts(...names: string[]): void {
  const script = import.meta.url;
  for (const name of names)
    fetch(new URL(name, script), { cache: "reload" })
      // Only what has been read to its end is kept.
      .then((response) => response.arrayBuffer())
      .catch(() => {});
}
