import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import type { SitePage } from "inkling-search/node";
import {
  BUNDLE_FOLDER,
  DEFAULT_GLOB,
  listSite,
  MANIFEST_FILE,
  messageOf,
  packageFile,
  pathInside,
  readHtml,
  siteRoot,
  staticHost,
  targetOf,
} from "inkling-search/node/internal";
import picomatch from "picomatch";
import type { ViteDevServer } from "vite";

const isPage = picomatch(DEFAULT_GLOB, { nocase: true });

/** Builds when a page asks for the manifest, if a file has changed since the last time. */
export function serveBundle(
  { config, middlewares, watcher }: ViteDevServer,
  output: string,
  build: () => Promise<unknown>,
): void {
  let isStale = true;
  let built: Promise<unknown> = Promise.resolve();
  watcher.on("all", (_, file) => {
    if (pathInside(output, file) === undefined) isStale = true;
  });
  const refresh = async () => {
    if (isStale) built = built.catch(() => {}).then(build);
    isStale = false;
    await built.catch((error) => {
      isStale = true;
      throw error;
    });
  };

  // Scripts come from the package, so that no page waits for a build before anyone searches.
  const scripts = staticHost(packageFile("browser"));
  middlewares.use(posix.join(config.base, BUNDLE_FOLDER), async (request, response) => {
    const path = request.url!.replace(/\?.*/s, "");
    if (path.endsWith(".js") && existsSync(join(packageFile("browser"), path)))
      return scripts(request, response);
    try {
      if (path === `/${MANIFEST_FILE}`) await refresh();
      await mkdir(output, { recursive: true });
      staticHost(output)(request, response);
    } catch (error) {
      config.logger.error(`inkling: ${messageOf(error)}`);
      response.writeHead(500, { "content-type": "text/plain; charset=utf-8" }).end(messageOf(error));
    }
  });
}

/** The pages that a build would give: its HTML inputs as plugins leave them, and those of the public folder. */
export async function sourcePages(server: ViteDevServer): Promise<SitePage[]> {
  const { root, publicDir, build } = server.config;
  const pages = new Map<string, string>();
  if (publicDir && existsSync(publicDir)) {
    const folder = siteRoot(publicDir);
    for (const path of listSite(folder).files)
      if (isPage(path) && targetOf(folder, path) === path) pages.set(path, readHtml(join(folder, path)));
  }
  const input = build.rollupOptions.input ?? "index.html";
  for (const entry of typeof input === "string" ? [input] : Object.values(input)) {
    const file = resolve(root, entry);
    const path = pathInside(root, file);
    if (path && isPage(path) && existsSync(file))
      pages.set(path, await server.transformIndexHtml(`/${path}`, readHtml(file)));
  }
  return Array.from(pages, ([path, html]) => ({ path, html }));
}
