import { type Download, FOLDERS, PAGE_COPY, RECORD_PATH, storageName } from "../../core/format/catalog.ts";

/** On a line that neither answers nor fails, the saved page is shown after this long. */
const TIMEOUT_MS = 2500;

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
      event.respondWith(saved.then((response) => response ?? fetch(request)));
    }
  });
}

async function page(request: Request, scope: string): Promise<Response> {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const answered = fresh.then((response) => response.status < 400 && response).catch(() => undefined);
  const saved = await savedPage(scope).catch(() => undefined);
  if (!saved) return fresh;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, TIMEOUT_MS));
  return (await Promise.race([answered, late])) || saved;
}

async function savedPage(scope: string): Promise<Response | undefined> {
  const read = (path: string) => caches.match(scope + path, { cacheName: storageName(scope, "app") });
  const app: Download | undefined = await (await read(RECORD_PATH))?.json();
  const copy = app && (await read(app.folder + PAGE_COPY));
  return copy && new Response(copy.body, { headers: { "content-type": "text/html; charset=utf-8" } });
}
