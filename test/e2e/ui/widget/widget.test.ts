/** The stages, the models and the weight. The other files here need no meaning. */
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { STAGES } from "../../../../src/core/engine/results.ts";
import { manifestOf } from "../../../support/cli.ts";
import { HELP_SITE, NPM_SITE } from "../../../support/sites.ts";
import { axeFindings, eventually, openWidget, recordEvents, sharedBrowser } from "../../../support/widget.ts";

/** The flag gives a software adapter, which only `device="webgpu"` accepts. */
const browser = await sharedBrowser("--enable-unsafe-webgpu");

const isModelFile = (path) => /\/models\/|(wasm|webgpu)-worker/.test(path);
const meaningOf = (site) => new RegExp(manifestOf(site).indexes[0].meaning.folder);

test.each([
  ["wasm", 'models="on"'],
  ["webgpu", 'models="on" device="webgpu"'],
])(
  "on %s, a typed question passes through every stage and its first hit leads to its section",
  async (device, attributes) => {
    const { tab, host, url, box, problems } = await openWidget(browser, HELP_SITE, { attributes });
    tab.setDefaultTimeout(120_000);
    await tab.evaluate(() => {
      window.shown = [];
      addEventListener("inkling-results", ({ detail, target }) =>
        window.shown.push({ ...detail, rows: target.shadowRoot.querySelectorAll("[part~=hit]").length }),
      );
    });
    const question = "how do I get back a file that I removed?";
    // A software GPU takes seconds over each text.
    await (device === "wasm" ? box.pressSequentially(question, { delay: 10 }) : box.fill(question));
    await tab.waitForFunction(
      (question) =>
        shown.some(({ query, stage, shortfall }) => query === question && (stage === "rerank" || shortfall)),
      question,
    );

    const shown = await tab.evaluate(() => window.shown);
    const lengths = shown.map(({ query }) => query.length);
    expect(lengths).toEqual(lengths.toSorted((a, b) => a - b));
    const last = shown.filter(({ query }) => query === question);
    expect(last.map(({ stage, shortfall }) => shortfall ?? stage)).toEqual(STAGES);
    for (const { rows, hits } of last) expect(rows).toBe(hits.length);
    // No worker of the other kind was started, so nothing fell back.
    expect(new Set(host.requests.filter((path) => /(wasm|webgpu)-worker/.test(path)))).toEqual(
      new Set([`/inkling/${device}-worker.js`]),
    );
    expect(await tab.getByRole("switch").count()).toBe(0);

    await tab.getByRole("option").first().click();
    await tab.waitForURL(`${url}guide/#restore`);
    await tab.waitForFunction(
      () => Math.abs(document.querySelector(":target")?.getBoundingClientRect().top) < 5,
    );
    expect(problems).toEqual([]);
  },
);

test.each(["", 'mode="dialog"', 'mode="page"'])(
  "with [%s], loading a page costs one request of at most 15 kB, in any language",
  async (attributes) => {
    const { tab, host } = await openWidget(browser, HELP_SITE, { attributes, lang: "de" });
    await tab.locator("inkling-search").hover();
    await tab.waitForLoadState("networkidle");
    expect(host.requests).toEqual(["/host.html", "/inkling/widget.js"]);
    expect(gzipSync(readFileSync(`${HELP_SITE}/inkling/widget.js`)).length).toBeLessThanOrEqual(15_000);
  },
);

test("on focus, the code, the labels, the worker and the manifest are asked for together, and once", async () => {
  const { host, box, hold, search } = await openWidget(browser, HELP_SITE, { lang: "de" });
  host.requests.length = 0;
  const release = hold(/^\/inkling\//);
  await box.focus();
  const first = ["inkling.json", "search-worker.js", "widget-panel.js", "widget-translations.js"];
  await eventually(() => host.requests.toSorted()).toEqual(first.map((name) => `/inkling/${name}`));
  host.requests.length = 0;
  release();
  await search("bread", "instant");
  expect(host.requests.filter((path) => !path.endsWith(".bin")).toSorted()).toEqual(
    first.map((name) => `/inkling/${name}`),
  );
  expect(readdirSync(`${HELP_SITE}/inkling`).filter((name) => /^widget/.test(name))).toEqual([
    "widget-panel.js",
    "widget-passage.js",
    "widget-translations.js",
    "widget.js",
  ]);
});

test("no model is fetched before the visitor asks; the download can be cancelled, and the answer is remembered", async () => {
  const { tab, host, hold, search, atStage } = await openWidget(browser, HELP_SITE);
  await search("forgot login", "instant");
  const toggle = tab.getByRole("switch", { name: /Smarter search/ });
  await tab.getByRole("switch", { name: /\d\d MB/ }).waitFor();
  expect(host.requests.filter(isModelFile)).toEqual([]);

  const release = hold(/\/models\/.*\/1\.bin/);
  await toggle.check();
  await eventually(() => tab.getByRole("progressbar").evaluate((bar) => bar.position)).toBeGreaterThan(0);
  expect(await axeFindings(tab)).toEqual([]);
  await tab.getByRole("button", { name: "Cancel" }).click();
  await tab.getByRole("progressbar").waitFor({ state: "hidden" });
  await atStage("instant");
  expect(await toggle.isChecked()).toBe(false);
  host.requests.length = 0;
  release();
  await search("forgot my login", "instant");
  expect(host.requests.filter(isModelFile)).toEqual([]);

  await toggle.check();
  await atStage("rerank");
  await tab.reload();
  host.requests.length = 0;
  await search("forgot login", "rerank");
  expect(host.requests.filter((path) => /models.*\.bin/.test(path))).toEqual([]);

  // Agreeing to a small download is not agreeing to a large one.
  await tab.evaluate(() => localStorage.setItem("inkling:models", "5000000"));
  await tab.reload();
  await search("forgot login", "instant");
  await toggle.waitFor();
  expect([await toggle.isChecked(), host.requests.filter((path) => /models.*\.bin/.test(path))]).toEqual([
    false,
    [],
  ]);
});

test("when the models cannot be had, the results stay and the widget says so", async () => {
  const { tab, host, search, titles } = await openWidget(browser, HELP_SITE, { attributes: 'models="on"' });
  host.intercept = (path, response) => path.includes("/models/") && response.writeHead(500).end();
  await search("bread", "instant");
  await eventually(() => tab.getByRole("status").textContent()).toContain("Smarter ranking is not available");
  expect((await titles())[0]).toBe("Bread needs yeast");
  expect(await tab.locator("[part=state]").textContent()).toBe(
    "Smarter ranking is not available right now. Try again",
  );
});

test.each(["keyboard", "pointer"])(
  "a later stage does not move the row that the %s is on, and reorders those beneath",
  async (means) => {
    const { tab, box, hold, search, atStage, links } = await openWidget(browser, NPM_SITE, {
      viewport: { width: 1000, height: 1000 },
    });
    await recordEvents(tab, "results");
    const release = hold(meaningOf(NPM_SITE));
    await search("get rid of a package");
    const row = tab.locator("[part~=page]").nth(1);
    if (means === "pointer") await row.hover();
    else while ((await row.getAttribute("aria-selected")) !== "true") await box.press("ArrowDown");
    const seen = async () => [await row.getAttribute("href"), await row.boundingBox(), await row.innerText()];
    const [before, linksBefore] = [await seen(), await links()];

    release();
    await atStage("instant");
    const orders = await tab.evaluate(() =>
      events.map(([, { hits }]) => hits.slice(0, 2).map(({ id }) => id)),
    );
    expect(orders).toHaveLength(2);
    expect(orders[1]).not.toEqual(orders[0]);
    expect(await seen()).toEqual(before);
    expect(await links()).not.toEqual(linksBefore);
    const pages = await tab
      .locator("[part~=hit]")
      .evaluateAll((all) => all.map((hit) => hit.firstChild.pathname));
    expect(new Set(pages).size).toBe(pages.length);

    if (means === "pointer") await row.click();
    else await box.press("Enter");
    await tab.waitForURL(before[0]);
  },
);

test("a query with none of the site's words is not called empty while meaning is still to come", async () => {
  const { tab, hold, search, atStage, titles } = await openWidget(browser, HELP_SITE);
  const release = hold(meaningOf(HELP_SITE));
  await search("frozen");
  expect(await tab.locator("[part=state]").innerText()).toBe("Searching…");
  release();
  await atStage("instant");
  expect((await titles()).length).toBeGreaterThan(0);

  await search("qzxwvk", "instant");
  expect([await titles(), await tab.locator("[part=state] strong").innerText()]).toEqual([
    [],
    "No results for “qzxwvk”",
  ]);
});

test("when meaning cannot be had, nothing is called empty or counted as final", async () => {
  const { tab, host, box, atStage, textOf } = await openWidget(browser, HELP_SITE);
  host.intercept = (path, response) => meaningOf(HELP_SITE).test(path) && response.writeHead(503).end();
  await box.fill("frozen");
  await eventually(() => textOf("state")).toBe("Search is not available. Try again");
  await box.fill("yeast");
  await eventually(() => textOf("state")).toBe("Some results may be missing. Try again");
  expect(await textOf("count")).toBe("1+ results");
  host.intercept = () => false;
  await tab.getByRole("button", { name: "Try again" }).click();
  await atStage("instant");
  expect(await textOf("state")).toBe("");
});

test("guesses are labelled as such, and an Enter that came ahead of them opens none", async () => {
  const { tab, url, box, hold, atStage, titles } = await openWidget(browser, HELP_SITE);
  const release = hold(/\.bin$/);
  await box.fill("ERR_4099");
  await box.press("Enter");
  release();
  await atStage("instant");
  expect(await tab.locator("[part=notice]").innerText()).toContain("Nothing close to “ERR_4099”");
  expect([(await titles()).length > 0, await axeFindings(tab), tab.url()]).toEqual([
    true,
    [],
    `${url}host.html`,
  ]);
  await box.press("Enter");
  await tab.waitForURL(/errors/);
});
