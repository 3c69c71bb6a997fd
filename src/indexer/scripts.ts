/** The files that a bundle takes from the package's `browser` folder. */
export const SCRIPTS = [
  "inkling.js",
  "widget.js",
  "search-worker.js",
  "reader-worker.js",
  "writer-worker.js",
  "wasm-worker.js",
  "webgpu-worker.js",
];

/** Starts each of them, which is how a later build knows that it may replace them. */
export const SCRIPT_BANNER = "/*! Inkling */";
