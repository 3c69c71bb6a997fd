import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { listen, staticHost } from "../../src/node/io/static-host.ts";
import { NO_OTHER_HOSTS } from "./browser.ts";
import { findOrInstallChromium } from "./chromium.ts";
import { folderOf, inkling } from "./cli.ts";

/** Builds a viewer of sets, each a folder or its files, under a sub-path of the site that it returns. */
export async function viewerOf(sets, { site = folderOf(), options = ["--keyword-only"] } = {}) {
  const folders = Object.entries(sets).map(
    ([title, files]) => `${title}=${typeof files === "string" ? files : folderOf(files)}`,
  );
  await inkling("viewer", ...folders, "--out", join(site, "docs"), ...options);
  return site;
}

/** A static host that sends no policy of its own. `intercept` lets a test answer a request, by returning true. */
export async function hostOf(site) {
  const files = staticHost(site);
  const host = { requests: [], intercept: () => false };
  const { server, url } = await listen((request, response) => {
    host.requests.push(request.url);
    if (!host.intercept(request.url, response)) files(request, response);
  }, 0);
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return Object.assign(host, { url, stop });
}

/** A tab with empty storage. */
export async function tabOf(browser, url, options = {}) {
  const context = await browser.newContext(options);
  onTestFinished(() => context.close());
  await options.prepare?.(context);
  return open(await context.newPage(), url);
}

/** Starts a browser on a profile that outlives it. */
export async function startBrowser(profile, url) {
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findOrInstallChromium(),
    args: [NO_OTHER_HOSTS],
  });
  onTestFinished(() => context.close());
  return open(context.pages()[0], url);
}

async function open(tab, url) {
  tab.setDefaultTimeout(120_000);
  tab.errors = [];
  tab.on("pageerror", (error) => tab.errors.push(error.message));
  await tab.goto(url);
  return tab;
}

export const rowOf = (tab, name) => tab.getByRole("listitem", { name, exact: true });
export const searchBox = (tab) => tab.getByRole("combobox", { name: "Search", exact: true });

export async function install(tab, name, button = "Install") {
  const row = rowOf(tab, name);
  await row.getByRole("button", { name: button }).click();
  await row.getByRole("button", { name: button }).waitFor({ state: "hidden" });
  await row.getByRole("button", { name: "Remove" }).waitFor();
  await row.getByText("Ready offline").waitFor();
}

export function copyOf(site) {
  const copy = folderOf();
  cpSync(site, copy, { recursive: true });
  return copy;
}

export async function exported(tab, name) {
  const [download] = await Promise.all([
    tab.waitForEvent("download"),
    rowOf(tab, name).getByText("Export").click(),
  ]);
  const path = join(folderOf(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** The titles of the last stage's hits. */
export async function find(tab, query) {
  await searchBox(tab).fill("");
  await searchBox(tab).fill(query);
  await tab.locator("#hits[aria-busy=false]").waitFor({ state: "attached" });
  return tab.locator(".hit-title").allTextContents();
}

/** The text that the reading pane highlights, once it does. */
export async function marked(tab, kind) {
  await tab.waitForFunction((kind) => CSS.highlights.get(kind)?.size > 0, kind);
  return tab.evaluate((kind) => Array.from(CSS.highlights.get(kind), String), kind);
}

/** Drops real files and folders, as a file manager would. */
export async function drop(tab, ...files) {
  const session = await tab.context().newCDPSession(tab);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
}

/** A PDF with a page for each piece of HTML, and its headings as bookmarks. */
export async function pdfOf(browser, title, ...pages) {
  const tab = await browser.newPage();
  const sheets = pages.map((html) => `<div style="break-after: page">${html}</div>`);
  await tab.setContent(`<title>${title}</title>${sheets.join("")}`);
  return tab.pdf({ outline: true, tagged: true }).finally(() => tab.close());
}

export async function zipOf(files) {
  const writer = new ZipWriter(new BlobWriter());
  for (const [path, content] of Object.entries(files))
    await writer.add(path, new BlobReader(new Blob([content])));
  return Buffer.from(await (await writer.close()).arrayBuffer());
}

export async function accessibilityFaults(tab) {
  const { source } = createRequire(import.meta.url)("axe-core");
  await tab.evaluate(source);
  const { violations } = await tab.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`);
}
