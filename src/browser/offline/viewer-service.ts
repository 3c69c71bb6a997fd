import {
  type Download,
  FOLDERS,
  PAGE_COPY,
  RECORD_PATH,
  type StoredFile,
  storageName,
} from "../../core/format/catalog.ts";
import { hashOf } from "./save-files.ts";

/** On a line that neither answers nor fails, the saved page is shown after this long. */
const TIMEOUT_MS = 2500;
/** As long as the page waits for the start of an answer. */
const SILENCE_MS = 20_000;
/** Tells a viewer's page, even one that its host has minified. */
const APP_SCRIPT = /\bapp\/[\da-f]{16}\/main\.js/;

/** The viewer's service worker. It only reads: the page decides what is saved, so any version of it serves any app. */
export function answerFromStorage(worker: ServiceWorkerGlobalScope): void {
  const { scope } = worker.registration;
  worker.addEventListener("install", () => worker.skipWaiting());
  // A page asks to be claimed after a forced reload, which goes around service workers.
  for (const type of ["activate", "message"] as const)
    worker.addEventListener(type, (event) => event.waitUntil(worker.clients.claim()));
  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    // What is being saved comes with "no-store".
    if (request.method !== "GET" || request.cache === "no-store" || !request.url.startsWith(scope)) return;
    const path = request.url.slice(scope.length).replace(/[?#].*/s, "");
    if (request.mode === "navigate") {
      if (["", "index.html"].includes(path)) event.respondWith(page(request, scope));
    } else if (Object.values(FOLDERS).some((folder) => path.startsWith(folder))) {
      const saved = caches.match(request.url).catch(() => undefined);
      event.respondWith(saved.then((response) => response ?? fromHost(request)));
    }
  });
}

/** A page that gives a request up does not end it here, where it would hold up each later one for the same file. */
function fromHost(request: Request): Promise<Response> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), SILENCE_MS);
  return fetch(request, { signal: silence.signal }).finally(() => clearTimeout(timer));
}

/**
 * A newer app is not started before it is saved whole, which the saved one sees to: a cut would leave half of it. The
 * host's answer is used where it is something else, such as a redirect to sign in, or where the saved app is damaged.
 */
async function page(request: Request, scope: string): Promise<Response> {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  fresh.catch(() => {});
  const saved = await savedApp(scope).catch(() => undefined);
  if (!saved) return fresh;
  const needed = fresh.then(async (response) => {
    if (response.status >= 400) return undefined;
    const html = await response.clone().text();
    if (html === saved.html) return undefined;
    return APP_SCRIPT.test(html) && (await saved.isWhole().catch(() => false)) ? undefined : response;
  });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, TIMEOUT_MS));
  const response = await Promise.race([needed, late]).catch(() => undefined);
  return response ?? new Response(saved.html, { headers: { "content-type": "text/html; charset=utf-8" } });
}

async function savedApp(scope: string): Promise<{ html: string; isWhole(): Promise<boolean> } | undefined> {
  const read = (path: string) => caches.match(scope + path, { cacheName: storageName(scope, "app") });
  const app: Download | undefined = await (await read(RECORD_PATH))?.json();
  const copy = app && (await read(app.folder + PAGE_COPY));
  if (!copy) return undefined;
  const isIntact = async ({ path, hash }: StoredFile) => {
    const file = await read(path);
    return !!file && (await hashOf(await file.arrayBuffer())) === hash;
  };
  const isWhole = async () => {
    const list = (await read(app.inventory.path))?.body?.pipeThrough(new DecompressionStream("gzip"));
    const files: StoredFile[] = await new Response(list).json();
    return (await Promise.all(files.map(isIntact))).every(Boolean);
  };
  return { html: await copy.text(), isWhole };
}
