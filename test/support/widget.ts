import { readFileSync } from "node:fs";
import { afterAll, expect } from "vitest";
import { NO_OTHER_HOSTS, visit } from "./browser.ts";
import { launchChromium } from "./chromium.ts";
import { folderOf, inkling } from "./cli.ts";
import { page } from "./sites.ts";

export const SCRIPT = '<script type="module" src="/inkling/widget.js"></script>';
export const PHONE = { width: 390, height: 780 };

export async function sharedBrowser(...args) {
  const browser = await launchChromium(NO_OTHER_HOSTS, ...args);
  afterAll(() => browser.close());
  return browser;
}

export async function keywordSite(files, ...options) {
  const site = folderOf(files);
  await inkling("index", site, "--keyword-only", ...options);
  return site;
}

/** As many pages about candles, each with a `colour` to filter by. */
export function candlePages(count, name = "Note") {
  const body = (at) =>
    `<p>Candle number ${at}.</p><p data-inkling-filter="colour">${at % 2 ? "red" : "green"}</p>`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`${name}-${at}.html`, page(`${name} ${at}`, body(at))]),
  );
}

export function hostPage({
  attributes = "",
  inside = "",
  head = SCRIPT,
  before = "",
  after = "",
  lang = "en",
}) {
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Host</title>
    <meta name="viewport" content="width=device-width">${head}
    <main><h1>Host</h1>${before}<inkling-search ${attributes}>${inside}</inkling-search>${after}</main></html>`;
}

/**
 * Opens a page that has the widget, served beside `site` but not indexed. `files` are served too, by path.
 * `hold(pattern)` keeps matching requests waiting until the function that it returns is called.
 */
export async function openWidget(
  browser,
  site,
  { path = "host.html", files = {}, viewport, context, ...page } = {},
) {
  const visited = await visit(browser, site, "blank", context);
  const { tab, host, url } = visited;
  tab.setDefaultTimeout(60_000);
  const served = { [`/${path.replace(/\?.*/, "")}`]: hostPage(page), ...files };
  let holding = null;
  host.intercept = (requested, response) => {
    const name = requested.replace(/\?.*/, "");
    if (name in served) {
      const type = { css: "text/css", js: "text/javascript" }[name.split(".").pop()] ?? "text/html";
      return response.writeHead(200, { "content-type": type }).end(served[name]);
    }
    if (!holding?.pattern.test(name)) return false;
    return holding.waiting.push(() => response.writeHead(307, { location: requested }).end());
  };
  const hold = (pattern) => {
    const waiting = [];
    holding = { pattern, waiting };
    const release = () => {
      holding = null;
      for (const resume of waiting) resume();
    };
    return Object.assign(release, { waiting });
  };
  if (viewport) await tab.setViewportSize(viewport);
  await tab.goto(url + path);

  const box = tab.getByRole("combobox");
  const atStage = (stage) =>
    tab.locator(`inkling-search[data-stage=${stage}]`).waitFor({ state: "attached" });
  const search = async (query, stage = "keyword") => {
    await box.fill(query);
    await atStage(stage);
  };
  const titles = () => tab.locator("[part~=page] [part=title]").allTextContents();
  const links = () => tab.locator("a[role=option]").evaluateAll((all) => all.map(({ href }) => href));
  const textOf = (part) => tab.locator(`[part=${part}]`).textContent();
  const scrollToEnd = () =>
    tab
      .getByRole("option")
      .last()
      .evaluate((last) => last.scrollIntoView());
  return { ...visited, textOf, scrollToEnd, box, hold, atStage, search, titles, links };
}

export function eventually(read) {
  return expect.poll(read, { timeout: 30_000, interval: 25 });
}

/** Makes the page's `events` list the `[name, detail]` of each such event. */
export function recordEvents(tab, ...names) {
  return tab.evaluate((names) => {
    window.events = [];
    for (const name of names)
      addEventListener(`inkling-${name}`, ({ detail }) => events.push([name, detail]));
  }, names);
}

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

export async function axeFindings(tab) {
  if (!(await tab.evaluate(() => window.axe !== undefined))) await tab.evaluate(AXE);
  const { violations } = await tab.evaluate(() => axe.run({ rules: { "target-size": { enabled: true } } }));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
