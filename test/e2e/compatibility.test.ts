/** The oldest browsers that the README promises, by MDN's data. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { OLDEST_BROWSERS } from "../../vite.config.ts";
import { missingInScript } from "../support/compatibility/scripts.ts";
import { missingInStyles } from "../support/compatibility/styles.ts";

/** Node's scripts, and the runtimes of the models and of PDFs, which set their own terms. */
const EXEMPT = /^(node|types)\/|(wasm|webgpu)-worker|^files\/pdf/;

/** What one of the browsers lacks, and what happens there. A use after `!` or before `?.` needs no entry. */
const TOLERATED = {
  "api.CSS.highlights_static": "it is looked for first; the passage is scrolled to, and not coloured",
  "api.Highlight": "the same",
  "css.selectors.highlight": "the same",
  "api.Element.auxclick_event": "a middle click opens the hit, and is not noted",
  "api.Element.touchmove_event": "only Safari on a desktop lacks it",
  "api.Document.moveBefore": "Preact looks for it first",
  "javascript.builtins.Symbol.asyncDispose": "zip.js looks for it first",
  "javascript.builtins.Symbol.dispose": "Preact's signals only offer it",
  "css.at-rules.media.scripting": "a hint for visitors without JavaScript shows while the demo starts",
  "css.properties.field-sizing": "a menu is as wide as its longest choice",
  "css.properties.forced-color-adjust": "Safari has no forced colours",
  "css.properties.overflow-anchor": "it only turns off what Safari does not do",
  "css.properties.scrollbar-gutter": "a scroll bar that takes room shifts the page as it comes",
  "css.properties.scrollbar-color": "the browser's own scroll bar",
  "css.properties.scrollbar-width": "the same",
  "css.properties.text-size-adjust": "only phones need it, and they have it",
  "css.selectors.has": "in a rule of its own, it costs only that rule's polish",
  "css.types.color.color-mix": "no tint, and plain colours for borders and marks",
};

/** The same for the scripts that parse markup, and touch no DOM. */
const PARSERS = /writer-worker|files\/markup/;
const TOLERATED_IN_PARSERS = {
  "api.Element.role": "this is a parsed attribute",
  "api.HTMLElement.popover": "the same",
  "api.Window.fence": "this is a name of markdown-it's own",
  "javascript.builtins.ArrayBuffer.detached": "@exodus/bytes looks for it first",
  "javascript.builtins.Uint8Array.fromBase64": "the same",
  "javascript.builtins.Error.captureStackTrace": "js-yaml looks for it first",
  "javascript.builtins.String.isWellFormed": "smol-toml looks for it first",
  "javascript.builtins.Temporal": "smol-toml uses it only when asked to",
};

test("the README names the browsers that the build is for", () => {
  const { safari, firefox, chrome } = OLDEST_BROWSERS;
  expect(readFileSync("README.md", "utf8")).toContain(
    `Safari ${safari}, Firefox ${firefox} and Chrome ${chrome}`,
  );
});

test("the built scripts and styles need nothing that those browsers lack", async () => {
  const files = readdirSync("dist", { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.(js|css)$/.test(path) && !EXEMPT.test(path));
  expect(files).toEqual(
    expect.arrayContaining(["browser/search-worker.js", "disk/disk-search.js", "viewer/app/main.css"]),
  );
  const needed = [];
  for (const path of files) {
    const missingIn = path.endsWith(".css") ? missingInStyles : missingInScript;
    const tolerated = { ...TOLERATED, ...(PARSERS.test(path) && TOLERATED_IN_PARSERS) };
    for (const feature of await missingIn(readFileSync(`dist/${path}`, "utf8")))
      if (!(feature in tolerated)) needed.push(`${path}: ${feature}`);
  }
  expect(needed).toEqual([]);
});

test.each([
  ["AbortSignal.any([a, b])", "api.AbortSignal.any_static"],
  ["Response.json(a)", "api.Response.json_static"],
  ["Promise.withResolvers()", "javascript.builtins.Promise.withResolvers"],
  ["new Intl.Segmenter()", "javascript.builtins.Intl.Segmenter"],
  ["self.requestIdleCallback(a)", "api.Window.requestIdleCallback"],
  ["new Float16Array(1)", "javascript.builtins.Float16Array"],
  ["a.union(b)", "javascript.builtins.Set.union"],
  ["a.keys().map(b)", "javascript.builtins.Iterator.map"],
  ["a.showPopover()", "api.HTMLElement.showPopover"],
  ["Object.assign(a, { ariaLabel: b })", "api.Element.ariaLabel"],
  ["navigator.serviceWorker.register(a, { type: 'module' })", "api.ServiceWorker.ecmascript_modules"],
  ["new RegExp(a, `gv`)", "javascript.builtins.RegExp.unicodeSets"],
  ["a = /(?i:b)/", "javascript.regular_expressions.modifier"],
  ["{ using a = b }", "syntax"],
  ["a.matches(':has(b)')", "css.selectors.has in a query"],
  ["a = 'b, c:has(d) { top: 0 }'", "css.selectors.has in a list"],
  ["a = 'b { color: light-dark(red, blue) }'", "css.types.color.light-dark"],
  ["a = 'b { top: 0; c { top: 1px } }'", "css.selectors.nesting"],
  ["a = 'b { height: 2lh }'", "css.types.length.lh"],
])("the check finds %s", async (code, feature) => {
  expect(await missingInScript(code)).toContain(feature);
});

test("the check passes what is old enough, guarded or the script's own", async () => {
  const code = `a.toSorted().at(-1); new DecompressionStream("gzip"); new Worker(a, { type: "module" }); /(?<=a)b/u;
    a.showPopover?.(); class B { union() {} } a.union(); Object.keys(a).map(b);
    a = "b { color: red; color: light-dark(red, blue) } @supports (top: 1lh) { b { top: 1lh } }"`;
  expect(await missingInScript(code)).toEqual([]);
});
