import { onTestFinished } from "vitest";
import { listen, staticHost } from "../../src/node/io/static-host.ts";

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** No other host name resolves, for pages and workers alike. */
export const NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/**
 * Serves a folder under a policy that blocks every other origin.
 * Setting `host.intercept` lets a test answer a request itself, by returning true.
 */
export async function serveSite(folder) {
  const files = staticHost(folder);
  const host = { requests: [], intercept: () => false };
  const { server, url } = await listen((request, response) => {
    response.setHeader("content-security-policy", POLICY);
    if (request.url === "/favicon.ico") return response.writeHead(204).end();
    if (request.url === "/blank")
      return response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>");
    host.requests.push(request.url);
    if (!host.intercept(request.url, response)) files(request, response);
  }, 0);
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { host, url };
}

/** Serves a folder, and opens a tab with empty storage. */
export async function visit(browser, folder, path = "blank", options = {}) {
  const { host, url } = await serveSite(folder);
  const context = await browser.newContext(options);
  onTestFinished(() => context.close());
  const tab = await context.newPage();
  tab.setDefaultTimeout(120_000);
  const problems = [];
  tab.on("pageerror", (error) => problems.push(error.message));
  tab.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
  );
  context.on(
    "request",
    (request) =>
      /^http/.test(request.url()) && !request.url().startsWith(url) && problems.push(request.url()),
  );
  await tab.goto(url + path);
  return { tab, host, url, problems };
}

/** Makes `site` a global of the page. A string, since Vitest would rewrite the import in a function. */
export function openSiteIn(tab, args = "", script = "/inkling/inkling.js") {
  return tab.evaluate(
    `import("${script}").then(async ({ openSite }) => { window.site = await openSite(${args}); })`,
  );
}

export function searchIn(tab, query, options = {}) {
  return tab.evaluate(([query, options]) => window.site.search(query, options), [query, options]);
}
