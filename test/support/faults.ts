import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../src/core/util/attempt.ts";

/** An `intercept` that runs `code` first in the scripts whose names match. */
export function prefixing(site, pattern, code) {
  return (path, response) =>
    pattern.test(path) &&
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(`{${code}}${readFileSync(join(site, path))}`);
}

/** Timers of ten seconds or more then fire only at `expire()`, so that no test waits for one or races it. */
export const LONG_TIMERS = `
  const long = new Map();
  let count = 0;
  for (const kind of ["Timeout", "Interval"]) {
    const [set, clear] = [self["set" + kind], self["clear" + kind]];
    self["set" + kind] = (run, ms, ...rest) =>
      ms >= 10000 ? (long.set(--count, { run, kind }), count) : set(run, ms, ...rest);
    self["clear" + kind] = (id) => long.delete(id) || clear(id);
  }
  self.expire = () => {
    for (const [id, { run, kind }] of [...long]) {
      if (kind === "Timeout") long.delete(id);
      run();
    }
  };`;

/** Lists the page's workers in `workers`, each with the `name` of its script. */
export const WATCH_WORKERS = `
  self.workers = [];
  self.Worker = class extends Worker {
    constructor(url, options) {
      super(url, options);
      this.name = /(\\w+)-worker/.exec(url)[1];
      workers.push(this);
    }
  };`;

/** An `intercept` that labels gzip files as Apache's mod_mime_magic does, and sends them as they are. */
export function labellingGzip(site, headers = {}) {
  return (path, response) => {
    const bytes = attempt(() => readFileSync(join(site, path)));
    const labels = { ...headers, "content-encoding": "x-gzip", "content-length": bytes?.length };
    return bytes?.[0] === 0x1f && bytes[1] === 0x8b && response.writeHead(200, labels).end(bytes);
  };
}

export function workerOf(tab, name) {
  return tab.workers().findLast((worker) => worker.url().includes(`${name}-worker`));
}

/** The names of the blobs in each of the origin's databases. */
export function storedBlobs(tab) {
  return tab.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const all = {};
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      const keys = await result(database.transaction("blobs").objectStore("blobs").getAllKeys());
      all[name.replace(`inkling:${location.origin}`, "")] = keys.filter((key) => key.endsWith(".bin"));
      database.close();
    }
    return all;
  });
}

/** The stage and the first hit of a search, with the code of its shortfall; or the code that it rejects with. */
export function outcomeIn(tab, query, options = {}) {
  return tab.evaluate(
    ([query, options]) =>
      site.search(query, options).then(
        ({ stage, hits, shortfall }) => [stage, hits[0]?.id, shortfall?.code].filter(Boolean).join(" "),
        (error) => error.code,
      ),
    [query, options],
  );
}
