/** Coming back to a search: through Back, and after the site has been deployed again. */
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { staticHost } from "../../../../src/node/io/static-host.ts";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { findOrInstallChromium } from "../../../support/chromium.ts";
import { NPM_SITE } from "../../../support/sites.ts";
import { candlePages, eventually, keywordSite, openWidget, sharedBrowser } from "../../../support/widget.ts";

const browser = await sharedBrowser();
const cachingBrowser = await chromium.launch({
  executablePath: findOrInstallChromium(),
  args: [NO_OTHER_HOSTS],
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
afterAll(() => cachingBrowser.close());

const oldSite = await keywordSite(candlePages(25, "Old"));
const oldFiles = staticHost(oldSite);
const newFiles = staticHost(await keywordSite(candlePages(25, "New")));
const viewport = { width: 900, height: 500 };

/** Replaces the whole bundle, as a sync that deletes does. */
function redeploy(host) {
  const { intercept } = host;
  host.intercept = (path, response) => {
    if (!intercept(path, response))
      (path.startsWith("/inkling/") ? newFiles : oldFiles)(response.req, response);
    return true;
  };
}
const buildsIn = (titles) => [...new Set(titles.map((title) => title.split(" ")[0]))];

/** Each row's title, with its height in the window. It asks the page alone, which may be back from the cache. */
const ROWS = `[...document.querySelector("inkling-search").shadowRoot.querySelectorAll("[part~=page] [part=title]")]
  .map((title) => [title.textContent, Math.round(title.getBoundingClientRect().top)])`;

test.each([
  ["a dialog is opened again", "dialog", ["Escape", "/"]],
  ["an inline box gets the focus again", "inline", ["Shift+Tab", "Tab"]],
  ["a results page's tab is shown again", "page", []],
])("when %s, the search moves to a new build", async (_, mode, keys) => {
  const { tab, host, search, titles } = await openWidget(browser, oldSite, {
    attributes: `mode="${mode}"`,
    before: "<button>Before</button>",
    viewport,
  });
  await tab.keyboard.press("/");
  await search("candle");
  expect(buildsIn(await titles())).toEqual(["Old"]);
  redeploy(host);
  for (const key of keys) await tab.keyboard.press(key);
  // A headless tab is never hidden.
  if (mode === "page")
    await tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await eventually(async () => buildsIn(await titles())).toEqual(["New"]);
});

test("a dialog that nothing had opened hears its shortcut straight after Escape", async () => {
  const { tab, search } = await openWidget(browser, oldSite, { attributes: 'mode="dialog"' });
  await tab.keyboard.press("/");
  await search("candle");
  for (let round = 0; round < 10; round++) {
    for (const key of ["Escape", "/"]) await tab.keyboard.press(key);
    expect(await tab.locator("dialog").evaluate(({ open }) => open)).toBe(true);
  }
});

test("typing neither waits for the look at the deployed build nor fails with it", async () => {
  const { tab, host, box, hold, search, titles, textOf, problems } = await openWidget(browser, oldSite);
  await search("candle");
  const release = hold(/inkling\.json/);
  await box.blur();
  await search("candle 7");
  await eventually(() => release.waiting.length).toBe(1);
  expect((await titles())[0]).toBe("Old 7");

  host.intercept = (_, response) => response.writeHead(503).end();
  await Promise.all([tab.waitForResponse((response) => response.status() === 503), release()]);
  await search("candle");
  expect([(await titles())[0], await textOf("state"), problems]).toEqual(["Old 0", "", []]);
});

test("scrolling never adds a new build's rows to the old one's", async () => {
  const long = (pages) =>
    Object.fromEntries(
      Object.entries(pages).map(([name, html]) => [
        name,
        html.replace("</main>", `${"<h2>Part</h2><p>Wax.</p>".repeat(40)}</main>`),
      ]),
    );
  const { tab, host, search, titles, scrollToEnd } = await openWidget(
    browser,
    await keywordSite(long(candlePages(25, "Old"))),
    { viewport },
  );
  await search("candle");
  redeploy(host);
  await scrollToEnd();
  await eventually(async () => buildsIn(await titles())).toContain("New");
  expect(buildsIn(await titles())).toEqual(["New"]);
  expect(await tab.getByRole("listbox").evaluate((list) => list.scrollTop)).toBeGreaterThan(0);
});

test.each(["page", "dialog", "inline"])(
  "in %s mode, Back finds the query, the rows and the place in them",
  async (mode) => {
    const { tab, box, search, atStage, titles, scrollToEnd } = await openWidget(browser, NPM_SITE, {
      attributes: `mode="${mode}"`,
      viewport,
      context: { reducedMotion: "reduce" },
    });
    await tab.evaluate(() => history.replaceState({ router: 1 }, ""));
    await tab.keyboard.press("/");
    await search("remove a package", "instant");
    await scrollToEnd();
    await eventually(async () => (await titles()).length).toBe(20);
    const row = tab.locator("[part~=page]").nth(12);
    while ((await row.getAttribute("aria-selected")) !== "true") await box.press("ArrowDown");
    const [rows, href] = [await tab.evaluate(ROWS), await row.getAttribute("href")];
    await box.press("Enter");
    await tab.waitForURL(href);

    await tab.goBack();
    if (mode !== "page") await tab.keyboard.press("/");
    await atStage("instant");
    const near = rows.slice(11, 14).map(([title, top]) => [title, expect.closeTo(top, -0.5)]);
    expect([await box.inputValue(), await titles()]).toEqual([
      "remove a package",
      rows.map(([title]) => title),
    ]);
    expect((await tab.evaluate(ROWS)).slice(11, 14)).toEqual(near);
    expect([await row.getAttribute("aria-selected"), await tab.evaluate(() => history.state.router)]).toEqual(
      ["true", 1],
    );
  },
);

test("from the back-forward cache, a results page is as it was left, still searches, and moves to a new build", async () => {
  const { tab, host, url, search, titles, scrollToEnd } = await openWidget(cachingBrowser, oldSite, {
    attributes: 'mode="page"',
    viewport,
  });
  await search("candle");
  await scrollToEnd();
  await eventually(async () => (await titles()).length).toBe(20);
  await tab.evaluate(() => {
    window.returns = 0;
    addEventListener("pageshow", ({ persisted }) => persisted && returns++);
  });
  // Playwright loses track of a page that comes from the cache.
  const session = await tab.context().newCDPSession(tab);
  const read = (expression) =>
    session.send("Runtime.evaluate", { expression, returnByValue: true }).then(
      ({ result }) => result.value,
      () => undefined,
    );
  const leaveAndReturn = async (count, meanwhile) => {
    await read('document.querySelector("inkling-search").shadowRoot.querySelectorAll("a")[9].click()');
    await eventually(() => read("document.readyState + location.pathname")).toMatch(/^complete\/Old-/);
    meanwhile?.();
    await read("history.back()");
    await eventually(() => read("window.returns")).toBe(count);
  };
  const rows = await read(ROWS);
  await leaveAndReturn(1);
  expect([await read(ROWS), await read("location.href")]).toEqual([rows, `${url}host.html?q=candle`]);

  await leaveAndReturn(2, () => redeploy(host));
  await eventually(() => read(ROWS)).toEqual(
    rows.map(([, top]) => [expect.stringMatching(/^New/), expect.closeTo(top, -0.5)]),
  );
});
