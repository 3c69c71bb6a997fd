import { readFileSync } from "node:fs";
import { escapeUTF8 } from "entities/escape";
import { type Download, FOLDERS, PAGE_COPY } from "../../core/format/catalog.ts";
import { encodeJson } from "../../core/util/bytes.ts";
import { fingerprint } from "../io/files.ts";
import { packageFile } from "../io/package-files.ts";
import { filesIn, type Staging } from "./staging.ts";

export const PAGE_FILE = "index.html";
export const SERVICE_WORKER_FILE = "service-worker.js";
/** IIS serves no `.webmanifest`. */
const WEB_MANIFEST_FILE = "manifest.json";

/** The second guard after the sanitiser: a document's script would not run, nor its images load from any host. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' blob: data:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "worker-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Stages the app. Returns it with the files that start it, which must be published last. */
export async function addApp(
  title: string,
  staging: Staging,
): Promise<{ app: Download; entries: [string, Uint8Array][] }> {
  const under = (folder: string, built: string) =>
    Array.from(filesIn(packageFile(built)), ([path, bytes]): [string, Uint8Array] => [folder + path, bytes]);
  const files = new Map([
    ...under("", "viewer/app"),
    ...under("inkling/", "browser"),
    ...under("files/", "files"),
    [WEB_MANIFEST_FILE, webManifest(title)],
  ]);
  const folder = `${FOLDERS.app}${fingerprint([...[...files].flat(), pageOf(title, "")])}/`;
  const page = new TextEncoder().encode(pageOf(title, folder));
  return {
    app: await staging.addDownload(folder, await staging.addAll(folder, files.set(PAGE_COPY, page))),
    entries: [
      [SERVICE_WORKER_FILE, readFileSync(packageFile(`viewer/${SERVICE_WORKER_FILE}`))],
      [PAGE_FILE, page],
    ],
  };
}

function pageOf(title: string, folder: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="content-security-policy" content="${POLICY}">
    <meta http-equiv="x-dns-prefetch-control" content="off">
    <meta name="referrer" content="no-referrer">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${escapeUTF8(title)}</title>
    <link rel="icon" href="${folder}icon.svg">
    <link rel="apple-touch-icon" href="${folder}icon-512.png">
    <link rel="manifest" href="${folder}${WEB_MANIFEST_FILE}">
    <link rel="stylesheet" href="${folder}main.css">
    <script type="module" src="${folder}main.js"></script>
  </head>
  <body>
    <div id="app">
      <p class="starting">
        The viewer has not started yet. If the connection was lost, reload the page. It cannot be opened from disk: use
        a web server, such as <code>inkling serve</code>.
        <noscript>It also needs JavaScript.</noscript>
      </p>
    </div>
  </body>
</html>
`;
}

function webManifest(name: string): Uint8Array {
  return encodeJson({
    name,
    start_url: "../../",
    scope: "../../",
    display: "standalone",
    background_color: "#ffffff",
    theme_color: "#3d4fd6",
    icons: [
      { src: "icon.svg", sizes: "any", type: "image/svg+xml" },
      { src: "icon-512.png", sizes: "512x512", type: "image/png", purpose: "any maskable" },
    ],
  });
}
