/** What the rows show, and the states in which there are none. */
import { expect, test } from "vitest";
import { page } from "../../../support/sites.ts";
import {
  axeFindings,
  eventually,
  keywordSite,
  openWidget,
  recordEvents,
  sharedBrowser,
} from "../../../support/widget.ts";

const MARKUP = '<img src=x onerror="window.hit=1">';
const ESCAPED = MARKUP.replace("<", "&lt;").replaceAll('"', "&quot;");
const CRUMBS =
  '<nav aria-label="Breadcrumb"><a href="/">Home</a><a href="/crafts/">Crafts</a><a href="/light/">Light</a></nav>';

const browser = await sharedBrowser();
const site = await keywordSite({
  "lanterns.html": page(
    "Paper lanterns",
    `${CRUMBS}<p data-inkling-meta="author">Mina</p><img src="lantern.svg" data-inkling-meta="image[src]" alt="">
    <h2 id="fold">Folding</h2><p>Crease the tissue, then crease the tissue again.</p>
    <h2 id="hang">Hanging</h2><p>Whatever else you do with them indoors, keep tissue away from a candle.</p>
    <h2 id="store">Storing</h2><p>Keep them dry.</p>`,
  ),
  "lantern.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>',
  "kites.html": page("Kites", `${CRUMBS.replace("Crafts", "Toys")}<p>Wind.</p>`),
  "remote.html": page(
    "Sails",
    '<img src="https://images.example/sail.png" data-inkling-meta="image[src]"><p>Wind.</p>',
  ),
  "markup.html": page(
    ESCAPED,
    `<h2 id="${ESCAPED}">${ESCAPED} heading</h2><p><code>${ESCAPED}</code> avatar</p>
    <p data-inkling-meta="note" data-inkling-filter="kind">${ESCAPED}</p>`,
  ),
  "javascript:window.hit=1.html": page("Oddly named", "<p>Zebra.</p>"),
  ...Object.fromEntries(
    Array.from({ length: 25 }, (_, at) => [
      `note-${at}.html`,
      page(`Note ${at}`, `<p>Candle number ${at}.</p>`),
    ]),
  ),
});
const textsOf = (tab, selector) => tab.locator(selector).allTextContents();

test("a page shows its breadcrumbs, details, image and matching sections, with the words marked", async () => {
  const { tab, url, search, links } = await openWidget(browser, site, { attributes: 'sections="3"' });
  await search("tissue");
  expect(await links()).toEqual([`${url}lanterns.html#fold`, `${url}lanterns.html#hang`]);
  expect(await textsOf(tab, "[part=breadcrumbs], [part=title], [part=heading], [part=details]")).toEqual([
    "Crafts › Light",
    "Paper lanterns",
    "Folding",
    "Mina",
    "Hanging",
  ]);
  expect(await textsOf(tab, "mark")).toEqual(["tissue", "tissue", "tissue"]);
  expect((await textsOf(tab, "[part~=section] [part=excerpt]"))[0]).toMatch(/^… .{1,32}tissue away/);
  await eventually(() => tab.locator("[part=image]").evaluate((image) => image.naturalWidth)).toBe(8);
  expect(await axeFindings(tab)).toEqual([]);

  await search("paper");
  expect(await textsOf(tab, "[part=title] mark")).toEqual(["Paper"]);
});

test("an image of another origin is not requested", async () => {
  const { tab, search, titles, problems } = await openWidget(browser, site);
  await search("sails");
  expect([await titles(), await tab.locator("img").count(), problems]).toEqual([["Sails"], 0, []]);
});

test.each(["inline", "page"])(
  "in %s mode, scrolling brings more, and leaves the earlier rows alone",
  async (mode) => {
    const { tab, search, titles } = await openWidget(browser, site, {
      attributes: `mode="${mode}"`,
      viewport: { width: 900, height: 500 },
    });
    await search("candle");
    const first = await titles();
    expect([first.length, await textsOf(tab, "[part=count]")]).toEqual([10, ["10+ results"]]);
    for (const count of [20, 26]) {
      await tab.getByRole("option").last().scrollIntoViewIfNeeded();
      await eventually(async () => (await titles()).length).toBe(count);
    }
    const all = await titles();
    expect([all.slice(0, 10), new Set(all).size]).toEqual([first, 26]);
    expect(await textsOf(tab, "[part=count]")).toEqual(["26 results"]);
  },
);

test("a correction is announced, and the visitor can insist; a completion is not remarked on", async () => {
  const { tab, box, search, titles } = await openWidget(browser, site);
  await search("lanter");
  expect([await titles(), await textsOf(tab, "[part=notice]")]).toEqual([["Paper lanterns"], [""]]);
  await search("lanetrns");
  await eventually(() => tab.getByRole("status").textContent()).toContain("Showing results for “lanterns”.");
  expect(await axeFindings(tab)).toEqual([]);
  await tab.getByRole("button", { name: "Search instead for “lanetrns”" }).click();
  await tab.locator("[part=state]").getByText("No results for “lanetrns”").waitFor();
  expect(await box.evaluate((input) => input.matches(":focus"))).toBe(true);
  await search("tisseu");
  expect(await titles()).toEqual(["Paper lanterns"]);
});

test("queries that led to a page are offered again, newest first, until they are cleared", async () => {
  const { tab, url, box, search, atStage, titles } = await openWidget(browser, site);
  for (const query of ["kites", "tissue", "kites"]) {
    await search("candle");
    await search(query);
    await box.press("Enter");
    await tab.waitForURL(/(kites|lanterns)\.html/);
    await tab.goto(`${url}host.html`);
  }
  await box.click();
  await eventually(() => tab.getByRole("option").allTextContents()).toEqual(["kites", "tissue"]);
  expect(await axeFindings(tab)).toEqual([]);
  for (const key of ["ArrowUp", "Enter"]) await box.press(key);
  await atStage("keyword");
  expect([await box.inputValue(), await titles(), tab.url()]).toEqual([
    "tissue",
    ["Paper lanterns"],
    `${url}host.html`,
  ]);

  const stored = () => tab.evaluate(() => Object.keys(localStorage).filter((key) => /recent/.test(key)));
  expect(await stored()).toHaveLength(1);
  await box.fill("");
  await tab.locator("[part=notice]").getByRole("button", { name: "Clear" }).click();
  expect([await tab.getByRole("option").count(), await box.getAttribute("aria-expanded")]).toEqual([
    0,
    "false",
  ]);
  expect(await stored()).toEqual([]);
});

test('with recent="off" and marking="off" nothing is stored, and with storage blocked search still works', async () => {
  const { tab, url, box, search } = await openWidget(browser, site, {
    attributes: 'recent="off" marking="off"',
  });
  await search("kites");
  await box.press("Enter");
  await tab.waitForURL(`${url}kites.html`);
  expect(await tab.evaluate(() => localStorage.length)).toBe(0);

  const blocked = await openWidget(browser, site);
  await blocked.tab.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    }),
  );
  await blocked.tab.reload();
  await blocked.search("kites");
  await blocked.box.press("Enter");
  await blocked.tab.waitForURL(/kites\.html/);
  expect(blocked.problems).toEqual([]);
});

const TEMPLATE = `<template>
  <b part="name" data-text="title"></b><i data-text="excerpt"></i>
  <u data-if="details.author">by <span data-text="details.author"></span></u>
  <s data-text="details.note"></s><q data-text="metadata.kind"></q><img data-image alt=""></template>`;

test("a template draws each page, leaving out what the page lacks", async () => {
  const { tab, url, search, links } = await openWidget(browser, site, { inside: TEMPLATE });
  const tags = () =>
    tab.locator("[part~=page] > *").evaluateAll((all) => all.map((it) => it.localName).join());
  await search("crease");
  expect([await tags(), await textsOf(tab, "b, u, i mark")]).toEqual([
    "b,i,u,img",
    ["Paper lanterns", "Crease", "crease", "by Mina"],
  ]);
  expect([await links(), await tab.locator("img").getAttribute("src")]).toEqual([
    [`${url}lanterns.html#fold`],
    `${url}lantern.svg`,
  ]);
  await search("kites");
  expect(await tags()).toBe("b,i");
});

test.each([
  ["the usual row", ""],
  ["a template", TEMPLATE],
])("markup in a page or a query is shown as text in %s", async (_, inside) => {
  const { tab, search } = await openWidget(browser, site, { inside });
  await search(`${MARKUP} avatra`);
  const text = await tab.getByRole("option").first().textContent();
  expect(text.split(MARKUP).length - 1).toBeGreaterThanOrEqual(4);
  expect(await tab.locator("[part=notice]").innerText()).toContain(`for “${MARKUP} avatar”`);
  expect(await textsOf(tab, "[part=choices] bdi")).toEqual([MARKUP]);
  await search("<svg/onload=qzxwvk>");
  expect(await tab.locator("[part=state]").innerText()).toContain("“<svg/onload=qzxwvk>”");
  expect([await tab.locator("img, svg[onload]").count(), await tab.evaluate(() => window.hit)]).toEqual([
    0,
    undefined,
  ]);
});

test("no link can run script", async () => {
  const { url, search, links } = await openWidget(browser, site);
  await search("zebra");
  expect((await links()).map((link) => link.startsWith(url))).toEqual([true]);

  // A bundle whose root is of another scheme gives such addresses.
  const odd = await openWidget(browser, site, { attributes: 'results-page="javascript:window.hit=1//"' });
  await odd.tab.route("**/inkling.json", async (route) => {
    const manifest = await (await route.fetch()).json();
    await route.fulfill({ json: { ...manifest, root: "javascript://host/%0Awindow.hit=1//" } });
  });
  await recordEvents(odd.tab, "results");
  await odd.search("kites");
  expect(await odd.tab.evaluate(() => events[0][1].hits[0].url)).toMatch(/^javascript:/);
  expect(await odd.tab.locator("a[href]").count()).toBe(0);
});

test("a row of the text before cannot be chosen, and so does not stay among the new results", async () => {
  const { box, hold, search, atStage, titles } = await openWidget(browser, site);
  await search("tissue");
  const release = hold(/\.bin$/);
  await box.fill("note 24");
  await eventually(() => release.waiting.length).toBeGreaterThan(0);
  await box.press("ArrowDown");
  release();
  await atStage("keyword");
  expect((await titles())[0]).toBe("Note 24");
});
