/** `inkling-search/vite`: indexes the pages that Vite builds, and serves the bundle while it is in development. */
import { join, posix, resolve } from "node:path";
import { type IndexOptions, indexSite, type SitePage, writeModels } from "inkling-search/node";
import { BUNDLE_FOLDER, listOf } from "inkling-search/node/internal";
import type { Plugin, ResolvedConfig } from "vite";
import { serveBundle, sourcePages } from "./dev-server.ts";

/** A function is called for each build, and in development again after a file changes. */
type Given<Value> = Value | (() => Value | Promise<Value>);

/** The options of `indexSite`. Paths on disk start at the working folder. */
export interface PluginOptions extends Omit<IndexOptions, "site" | "output" | "pages" | "records"> {
  pages?: Given<IndexOptions["pages"]>;
  records?: Given<IndexOptions["records"]>;
  /** `false` indexes no site, and only supplies the models for collections. */
  index?: boolean;
  /** `false` does not add the widget's script to the pages. */
  widget?: boolean;
}

export default function inkling({
  index = true,
  widget = index,
  pages,
  records,
  ...options
}: PluginOptions = {}): Plugin {
  let config: ResolvedConfig;
  const [givenPages, givenRecords] = [repeatable(pages), repeatable(records)];

  const write = async (output: string, { site, found = [] }: { site?: string; found?: SitePage[] }) => {
    if (!index) return writeModels(output, options);
    const given = await givenPages();
    const paths = new Set(given.map(({ path }) => path));
    const pages = [...found.filter(({ path }) => !paths.has(path)), ...given];
    return indexSite({ ...options, site, output, pages, records: await givenRecords() });
  };

  return {
    name: "inkling",
    // The library finds its workers beside itself, so it must stay where it is.
    config: () => ({ optimizeDeps: { exclude: ["inkling-search"] } }),
    configResolved(resolved) {
      config = resolved;
    },
    configureServer(server) {
      const output = join(config.cacheDir, BUNDLE_FOLDER);
      serveBundle(server, output, async () =>
        write(output, { found: index ? await sourcePages(server) : [] }),
      );
    },
    transformIndexHtml: {
      order: "post",
      handler(html, { path }) {
        const script = `${BUNDLE_FOLDER}/widget.js`;
        if (!widget || html.includes(script)) return undefined;
        const src = config.base.startsWith(".")
          ? `./${posix.relative(posix.dirname(path), `/${script}`)}`
          : config.base + script;
        return [{ tag: "script", attrs: { type: "module", src }, injectTo: "head" }];
      },
    },
    writeBundle: {
      order: "post",
      sequential: true,
      async handler({ dir = config.build.outDir }) {
        if (this.environment?.config.consumer === "server" || config.build.ssr) return;
        const site = resolve(config.root, dir);
        const { summary } = await write(join(site, BUNDLE_FOLDER), { site });
        // What follows is advice for those who add the widget themselves.
        config.logger.info(summary.replace(/\n\nAdd to a page:.*/s, ""));
      },
    },
  };
}

/** A generator can be read only once, and a development server builds many times. */
function repeatable<Item>(
  given: Given<Iterable<Item> | AsyncIterable<Item> | undefined>,
): () => Promise<Item[]> {
  let items: Promise<Item[]> | undefined;
  return async () => {
    if (typeof given === "function") return listOf("What the function gives", await given());
    items ??= listOf("Each of pages and records", given);
    return items;
  };
}
