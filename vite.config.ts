import { readdirSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { defaultClientConditions, defineConfig, type EnvironmentOptions, type Plugin } from "vite";
import { notices } from "./notices/collect.ts";
import { copyPdfData } from "./scripts/copy-pdf-data.ts";
import { SCRIPT_BANNER } from "./src/node/io/scripts.ts";
import tsconfig from "./tsconfig.base.json" with { type: "json" };

/** `ui` and `integrations` import the package by its own names. */
export const ENTRIES = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: resolve(path!),
}));

/** As the README promises. test/e2e/compatibility.test.ts holds the built scripts and styles to it. */
export const OLDEST_BROWSERS = { safari: "16.4", firefox: "115", chrome: "110" };
export const BROWSER_TARGET = Object.entries(OLDEST_BROWSERS).map((browser) => browser.join(""));

/** Importing the library starts nothing, so a script that takes one name from an entry gets none of its other modules. */
const treeshake = {
  moduleSideEffects: (id: string) => (/\/src\/(core|browser)\//.test(id) ? false : undefined),
};

const installed = (path: string) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

/** One file with all that it imports, so that a visitor makes one request and an app's bundler can copy it. */
function script(entry: string, file: string): EnvironmentOptions {
  const isNode = file.startsWith("node/");
  return {
    consumer: isNode ? "server" : "client",
    // Without "worker", the Markdown parser would reach for `document`.
    resolve: isNode ? { noExternal: true } : { conditions: ["worker", ...defaultClientConditions] },
    build: {
      outDir: "dist",
      emptyOutDir: false,
      copyPublicDir: false,
      modulePreload: false,
      reportCompressedSize: !isNode,
      chunkSizeWarningLimit: 1000,
      target: isNode ? "es2022" : BROWSER_TARGET,
      lib: { entry, formats: ["es"] },
      rolldownOptions: {
        input: entry,
        treeshake,
        output: {
          entryFileNames: file,
          codeSplitting: false,
          minify: !isNode,
          // A kept `@vite-ignore` would hide the workers from an app's bundler.
          comments: { annotation: false },
          postBanner: isNode ? undefined : SCRIPT_BANNER,
        },
      },
    },
  };
}

/** Inkling gives Transformers.js a runtime and gives the runtime its WebAssembly, so neither may bring its own. */
const bareRuntime: Plugin = {
  name: "bare-runtime",
  apply: "build",
  enforce: "pre",
  resolveId: (id) =>
    id === "@huggingface/transformers" ? installed(`${id}/dist/transformers.web.js`) : undefined,
  transform(code, id) {
    if (id.endsWith("transformers.web.js"))
      return code.replace(/import \* as (\w+) from "onnxruntime-web\/webgpu"/, "const $1 = {}");
    if (id.includes("onnxruntime-web/dist/"))
      return (
        code
          .replace(/new URL\(("ort-wasm[^"]+"),import\.meta\.url\)\.href/g, "$1")
          // It names its own file, which an app's bundler would look for in vain.
          .replace(/"ort\.\w+\.bundle\.min\.mjs",(?=import\.meta\.url)/g, "")
      );
    return undefined;
  },
};

/** A script for each module of a folder. */
function scriptsOf(folder: string, output: string): EnvironmentOptions {
  return lazyScripts(
    readdirSync(folder).map((name) => `${folder}/${name}`),
    output,
  );
}

/** What an entry imports with `import()` becomes `<its module>.js` beside it. */
function lazyScripts(entry: string[] | Record<string, string>, output: string): EnvironmentOptions {
  const options = script("", `${output}/`);
  const { output: shared } = options.build!.rolldownOptions!;
  const names = `${output}/[name].js`;
  return {
    ...options,
    build: {
      ...options.build,
      lib: { entry, formats: ["es"] },
      rolldownOptions: {
        input: entry,
        treeshake,
        preserveEntrySignatures: "allow-extension",
        output: { ...shared, entryFileNames: names, chunkFileNames: names, codeSplitting: true },
      },
    },
  };
}

/** For pages opened from disk, which may load no module. */
function classicScript(entry: string, file: string): EnvironmentOptions {
  const options = script(entry, file);
  const { output } = options.build!.rolldownOptions!;
  return {
    ...options,
    define: { "import.meta.url": "SCRIPT_URL" },
    build: {
      ...options.build,
      rolldownOptions: {
        input: entry,
        treeshake,
        output: {
          ...output,
          // Without a host's header, only a byte order mark keeps it from being read in the page's encoding.
          postBanner: `\ufeff${SCRIPT_BANNER}((SCRIPT_URL) => {"use strict";`,
          postFooter: "})(document.currentScript.src)",
        },
      },
    },
  };
}

/** The viewer and the demo load the package's two public modules as any page would, from folders beside them. */
function app(input: string, outDir: string, names: string): EnvironmentOptions {
  const paths = { "inkling-search": "./inkling/inkling.js", "inkling-search/files": "./files/index.js" };
  return {
    consumer: "client",
    build: {
      outDir,
      emptyOutDir: false,
      copyPublicDir: true,
      target: BROWSER_TARGET,
      modulePreload: false,
      rolldownOptions: {
        input,
        treeshake,
        external: Object.keys(paths),
        output: {
          paths,
          entryFileNames: `${names}.js`,
          chunkFileNames: `${names}.js`,
          assetFileNames: `${names}[extname]`,
        },
      },
    },
  };
}

/** What the build takes from other packages as it is. */
const COPIES = {
  "node/apache-2.0.txt": "@huggingface/transformers/LICENSE",
  "runtime/wasm.wasm": "onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
  "runtime/webgpu.wasm": "onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify.wasm",
};

const scripts = {
  library: script("src/browser/index.ts", "browser/inkling.js"),
  widget: lazyScripts(["src/ui/widget/widget.ts"], "browser"),
  languages: scriptsOf("src/core/analysis/languages", "browser/languages"),
  searchWorker: script("workers/search.ts", "browser/search-worker.js"),
  readerWorker: script("workers/collection-reader.ts", "browser/reader-worker.js"),
  writerWorker: script("workers/collection-writer.ts", "browser/writer-worker.js"),
  wasmWorker: script("workers/wasm.ts", "browser/wasm-worker.js"),
  webgpuWorker: script("workers/webgpu.ts", "browser/webgpu-worker.js"),
  node: lazyScripts(
    { cli: "src/node/cli/main.ts", index: "src/node/index.ts", vite: "src/integrations/vite/index.ts" },
    "node",
  ),
  modelThread: script("workers/model-thread.ts", "node/model-thread.js"),
  pageThread: script("workers/page-thread.ts", "node/page-thread.js"),
  anywhere: classicScript("src/ui/widget/disk/anywhere.ts", "disk/anywhere.js"),
  diskSearch: classicScript("src/ui/widget/disk/disk-search.ts", "disk/disk-search.js"),
  files: lazyScripts(["src/browser/files/index.ts"], "files"),
  viewer: app("src/ui/viewer/main.tsx", "dist/viewer/app", "[name]"),
  viewerService: script("workers/viewer-service.ts", "viewer/service-worker.js"),
};

export default defineConfig(({ command }) => ({
  base: "./",
  resolve: { alias: ENTRIES },
  plugins: [bareRuntime, notices.plugin],
  environments:
    command === "build" ? { ...scripts, client: app("index.html", "dist/demo", "[name]-[hash]") } : {},
  builder: {
    async buildApp(builder) {
      await rm("dist", { recursive: true, force: true });
      for (const name of [...Object.keys(scripts), "client"])
        await builder.build(builder.environments[name]!);
      for (const [path, source] of Object.entries(COPIES))
        await cp(installed(source), `dist/${path}`, { recursive: true });
      await copyPdfData("dist/files");
      await notices.write("dist");
    },
  },
}));
