/** What the visitor is told when the host fails or hangs, and how they go on. */
import { expect, test } from "vitest";
import { manifestOf } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";
import {
  axeFindings,
  candlePages,
  eventually,
  keywordSite,
  openWidget,
  recordEvents,
  sharedBrowser,
} from "../../../support/widget.ts";

const browser = await sharedBrowser();
// Long enough for each page's text to be a download of its own.
const filler = (at) =>
  Array.from({ length: 40 }, (_, part) => `<h2>Part</h2><p>${`Filler${at}x${part} `.repeat(60)}</p>`).join(
    "",
  );
const site = await keywordSite({
  ...Object.fromEntries(
    Object.entries(candlePages(15)).map(([name, html], at) => [
      name,
      html.replace("</main>", `${filler(at)}</main>`),
    ]),
  ),
  "kites.html": page("Kites", '<p>Lanterns fly in the wind.</p><p data-inkling-filter="colour">blue</p>'),
});
const UNAVAILABLE = "Search is not available. Try again";
const OFFLINE = "You are offline, and this search needs a connection. Try again";

async function open(options) {
  const widget = await openWidget(browser, site, { viewport: { width: 900, height: 500 }, ...options });
  const { tab, host } = widget;
  const { intercept } = host;
  const fail = (isFailing) => {
    host.intercept = (path, response) =>
      isFailing(path) ? response.writeHead(503).end() : intercept(path, response);
  };
  const setOffline = (isOffline) => {
    // The browser's own switch does not reach a worker's requests.
    fail(() => isOffline);
    return tab.context().setOffline(isOffline);
  };
  const retry = () => {
    fail(() => false);
    return tab.getByRole("button", { name: "Try again" }).click();
  };
  return { ...widget, fail, setOffline, retry };
}

test("a missing index is told in plain words, its cause goes to the owner, and each keystroke tries again", async () => {
  const { tab, host, box, titles, textOf, retry } = await open();
  await recordEvents(tab, "error");
  const logged = tab.waitForEvent("console", (message) => /There is no index at/.test(message.text()));
  host.intercept = (path, response) => path.includes("inkling.json") && response.writeHead(404).end();
  await box.fill("kite");
  await eventually(() => textOf("state")).toBe(UNAVAILABLE);
  await logged;
  expect([await axeFindings(tab), await tab.evaluate(() => events.length)]).toEqual([[], 1]);
  await box.fill("kites");
  await tab.waitForFunction(() => events.length === 2);
  await retry();
  await eventually(titles).toEqual(["Kites"]);
});

test.each(["inline", "dialog"])(
  "in %s mode, a panel that failed to load is tried again by keyboard",
  async (mode) => {
    const { tab, titles, fail } = await open({ attributes: `mode="${mode}"` });
    fail((path) => path.includes("widget-panel"));
    await tab.keyboard.press("/");
    await tab.keyboard.insertText("kites");
    await eventually(() => tab.getByRole("status").textContent()).toBe(UNAVAILABLE);
    await tab.waitForLoadState("networkidle");
    expect(await axeFindings(tab)).toEqual([]);
    fail(() => false);
    for (const key of mode === "dialog" ? ["Tab", "Tab", "Enter"] : ["Tab", "Enter"])
      await tab.keyboard.press(key);
    await eventually(titles).toEqual(["Kites"]);
  },
);

test("offline, the widget says so, and loads and searches by itself once the connection is back", async () => {
  const { tab, box, titles, textOf, setOffline } = await open();
  await setOffline(true);
  await box.fill("kites");
  await eventually(() => tab.getByRole("status").textContent()).toBe(OFFLINE);
  await setOffline(false);
  await eventually(titles).toEqual(["Kites"]);

  await setOffline(true);
  await box.fill("candle");
  await eventually(() => textOf("state")).toBe(OFFLINE);
  expect([await textOf("count"), await axeFindings(tab)]).toEqual([
    expect.stringMatching(/^(\d\+ results)?$/),
    [],
  ]);
  await setOffline(false);
  await eventually(() => textOf("count")).toBe("10+ results");
});

test.each([
  ["dialog", { hasTouch: true, isMobile: true }],
  ["page", {}],
])(
  "in %s mode, a failure while scrolling leaves the count open, and a retry keeps the place",
  async (mode, context) => {
    const { tab, box, search, titles, textOf, scrollToEnd, fail, retry } = await open({
      attributes: `mode="${mode}"`,
      context,
    });
    await tab.keyboard.press("/");
    await search("candle");
    const first = await titles();
    fail((path) => path.endsWith(".bin"));
    await scrollToEnd();
    await eventually(() => textOf("state")).toBe("Some results may be missing. Try again");
    expect([await textOf("count"), await axeFindings(tab)]).toEqual([
      expect.stringMatching(/^1\d\+ results/),
      [],
    ]);

    await tab.getByRole("button", { name: "Try again" }).scrollIntoViewIfNeeded();
    const top = async () => Math.round((await tab.getByRole("option").nth(9).boundingBox()).y);
    const before = await top();
    await retry();
    await eventually(() => textOf("count")).toBe("15 results");
    expect([(await titles()).slice(0, 10), await top(), await textOf("state")]).toEqual([first, before, ""]);
    // On a touch screen, the focus would bring up the keyboard.
    expect(await box.evaluate((input) => input.matches(":focus"))).toBe(!context.hasTouch);
  },
);

test("a correction that cannot be fetched is not called no results, and Enter tries again", async () => {
  const { tab, box, textOf, fail } = await open();
  const [{ folder, spellings }] = manifestOf(site).indexes[0].segments;
  const shards = spellings.bounds.map((_, at) => `/inkling/${folder}/${spellings.first + at}.bin`);
  fail((path) => shards.includes(path));
  await box.fill("lanetrns ");
  await eventually(() => textOf("state")).toBe(UNAVAILABLE);
  fail(() => false);
  await box.press("Enter");
  await tab.waitForURL(/kites/);
});

test("the last query's rows and counts stay beside neither a hang nor an error", async () => {
  const { tab, box, hold, search, titles, textOf, fail } = await open({ attributes: 'mode="page"' });
  const shown = async () => [
    await titles(),
    await textOf("count"),
    await tab.locator("[part=choices] label").allTextContents(),
  ];
  await search("kites");
  expect(await shown()).toEqual([["Kites"], "1 result", ["blue 1"]]);
  const release = hold(/\.bin$/);
  await box.fill("filler7x3");
  await eventually(() => textOf("state")).toBe("Searching…");
  expect(await shown()).toEqual([[], "", ["blue "]]);

  fail((path) => path.endsWith(".bin"));
  release();
  await search("kites");
  await box.fill("filler7x3");
  await eventually(() => textOf("state")).toBe(UNAVAILABLE);
  expect(await shown()).toEqual([[], "", ["blue "]]);
});
