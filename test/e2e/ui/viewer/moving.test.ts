import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { findOrInstallChromium } from "../../../support/chromium.ts";
import { folderOf } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";
import {
  accessibilityFaults,
  drop,
  find,
  hostOf,
  install,
  marked,
  pdfOf,
  rowOf,
  searchBox,
  tabOf,
  viewerOf,
} from "../../../support/viewer.ts";

const FILLER = "<p>Nothing of note is said here.</p>".repeat(60);
const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };
const WORDS = `<p>A race starts, the races end. Embrace a racetrack, <b>ra</b>ce<sup>1</sup> or RACES are getRaceTime.</p>
  <ul><li>race</li><li>s ra</li><li>ce</li></ul><p>A cat can catch cats. Dry_run. 検索の設<br>定. Café.</p>`;

const browser = await chromium.launch({
  executablePath: findOrInstallChromium(),
  args: [NO_OTHER_HOSTS],
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
afterAll(() => browser.close());
const print = (text) => `<p style="font: 10pt serif; margin: 1in">${text}</p>`;
const pdf = await pdfOf(
  browser,
  "Boiler manual",
  ...Array(2).fill(print("Routine work. ".repeat(200))),
  print("مرحبا بالعالم السلام"),
  print(`${"Routine work. ".repeat(200)}<p align=right>One valve sticks, two valves leak.`),
);
const site = await viewerOf({
  Farm: {
    "long.html": page(
      "Long",
      `<p><a href="words.html">First link</a></p>${FILLER}<h2 id="middle">Middle</h2>
      <p>Shear the alpaca, <a href="note-1.html">as noted</a>.</p>${FILLER}<h2>Wide</h2>
      <pre>${"setting=1 ".repeat(40)}marmalade</pre>${FILLER}
      <table><tr>${"<td>unbreakable_cell_of_text".repeat(12)}<td>quince</table>${FILLER}`,
    ),
    "words.html": page("Words", WORDS),
    "boiler.pdf": pdf,
    ...Object.fromEntries(
      Array.from({ length: 90 }, (_, at) => [
        `note-${at}.html`,
        page(`Note ${at}`, `<p>${"Feed ".repeat(1 + (at % 7))}the goat number ${at} at dawn.</p>`),
      ]),
    ),
  },
});

async function open(fragment = "", options = {}) {
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}docs/${fragment}`, options);
  await searchBox(tab).waitFor();
  return { host, tab };
}

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const topOf = (tab, pane = "main") => tab.locator(pane).evaluate(({ scrollTop }) => Math.round(scrollTop));
const focused = (tab) =>
  tab.evaluate(() => (document.activeElement.shadowRoot ?? document).activeElement.textContent);
const historyLength = (tab) => tab.evaluate(() => history.length);

/** Scrolls, and waits until the history has heard of it. */
async function scroll(tab, pane, top) {
  await tab.locator(pane).evaluate((element, top) => element.scrollTo({ top }), top);
  await tab.waitForFunction((top) => JSON.stringify(history.state).includes(`"top":${top}`), top);
}

/** Whether nothing covers or clips the marked word. */
const showsWord = (tab) =>
  tab.evaluate(() => {
    const [word] = CSS.highlights.get("word") ?? [];
    if (!word) return false;
    const { left, right, top, bottom } = word.getBoundingClientRect();
    const holder = word.startContainer.parentElement;
    return [left + 1, right - 1].every(
      (x) => holder.getRootNode().elementFromPoint(x, (top + bottom) / 2) === holder,
    );
  });

async function pagesDown(tab) {
  await tab.locator("article").getByText("Shear").waitFor();
  const before = await topOf(tab);
  await tab.keyboard.press("PageDown");
  await tab.waitForFunction((before) => history.state?.pageScroll?.top > before + 300, before);
}

test("the keyboard goes on from where a shared link, a reload, a hit or a followed link has led", async () => {
  const { tab } = await open("#page=farm/long.html");
  await pagesDown(tab);
  await scroll(tab, "main", 1500);
  await tab.reload();
  await eventually(() => topOf(tab)).toBe(1500);
  await pagesDown(tab);

  await find(tab, "alpaca");
  await tab.keyboard.press("Enter");
  await eventually(() => focused(tab)).toMatch(/^Shear/);
  await tab.keyboard.press("Tab");
  expect(await focused(tab)).toBe("as noted");
  await tab.keyboard.press("Enter");
  await tab.locator("article").getByText("goat number 1 ").waitFor();
  expect(await searchBox(tab).inputValue()).toBe("alpaca");
  expect(tab.url()).toContain("q=alpaca");
  await tab.goBack();
  await eventually(() => focused(tab)).toMatch(/^Shear/);

  await tab.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").press("Enter");
  await tab.getByRole("main").getByRole("link", { name: "Long" }).press("Enter");
  await pagesDown(tab);
  expect(tab.errors).toEqual([]);
});

test("the same hit or heading leads to its place again, and adds no step", async () => {
  const { tab } = await open("#q=alpaca");
  await tab.getByRole("option").waitFor();
  const again = {
    "by Enter": () => tab.keyboard.press("/").then(() => tab.keyboard.press("Enter")),
    "by a click": () => tab.getByRole("option").click(),
    heading: () => tab.getByRole("navigation", { name: "On this page" }).getByText("Middle").click(),
  };
  // An address with only a query has the focus in the box.
  await tab.keyboard.press("Enter");
  for (const [way, choose] of Object.entries(again)) {
    await choose();
    await eventually(() => focused(tab)).toMatch(way === "heading" ? "Middle" : /^Shear/);
    const [top, steps] = [await topOf(tab), await historyLength(tab)];
    await scroll(tab, "main", 40);
    await choose();
    await eventually(() => topOf(tab)).toBe(top);
    expect([way, await historyLength(tab)]).toEqual([way, steps]);
  }
});

test("as in Safari, the Enter that confirms Japanese input opens nothing, and the next does though the history is rationed", async () => {
  const { tab } = await open();
  await tab.evaluate(() => {
    history.pushState = history.replaceState = () => {
      throw new DOMException("More than 100 times per 30 seconds", "SecurityError");
    };
  });
  await find(tab, "検索");
  const session = await tab.context().newCDPSession(tab);
  const enter = (code) =>
    session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: code });
  await enter(229);
  expect(await tab.evaluate(() => document.querySelector("article"))).toBeNull();
  await enter(13);
  expect(await marked(tab, "word")).toEqual(["検索"]);
  expect(tab.url()).toContain("page=farm/words.html");
});

test("a mark is a whole word, also where there are no highlights", async () => {
  const marksOf = async (tab, words, place = "words.html") => {
    await tab.goto(tab.url().replace(/#.*/, `#page=farm/${place}&words=${encodeURIComponent(words)}`));
    return (await marked(tab, "word")).join();
  };
  const { tab } = await open("#library");
  for (const [words, marks] of [
    ["race", "race,races,race,RACES,Race,race"],
    ["races", "races,RACES"],
    ["cat dry-run 設定 café", "cat,cats,Dry_run,設定,Café"],
  ])
    await eventually(() => marksOf(tab, words)).toBe(marks);
  // Arabic is drawn from the left, in shaped glyphs.
  for (const [number, word] of [
    [4, "valves"],
    [3, "بالعالم"],
  ])
    await eventually(async () =>
      (await marksOf(tab, word, `boiler.pdf&at=page=${number}`)).normalize("NFKC"),
    ).toBe(word);

  const prepare = (context) => context.addInitScript(() => delete CSS.highlights);
  const { tab: old } = await open("#page=farm/words.html&words=races", { prepare });
  const marks = () => old.locator("article mark").allTextContents();
  await eventually(marks).toEqual(["races", "RACES"]);
  await find(old, "catch");
  await old.keyboard.press("Enter");
  await eventually(marks).toEqual(["catch"]);
  expect(old.errors).toEqual([]);
});

test("the marked word comes into view in a wide listing or table, which the arrow keys then scroll", async () => {
  const { tab } = await open();
  for (const word of ["quince", "marmalade"]) {
    await find(tab, word);
    await tab.keyboard.press("Enter");
    await eventually(() => marked(tab, "word")).toEqual([word]);
    await eventually(() => showsWord(tab)).toBe(true);
  }
  const listing = tab.locator("article pre");
  const left = () => listing.evaluate(({ scrollLeft }) => scrollLeft);
  const before = await left();
  await tab.keyboard.press("ArrowLeft");
  await eventually(left).toBeLessThan(before);
  await eventually(() => listing.getAttribute("tabindex")).toBe("0");
});

test("Back finds the page, a list of pages and the results where they were, also in the back-forward cache", async () => {
  const { tab, host } = await open("#page=farm/", { viewport: { width: 900, height: 500 } });
  await tab.getByRole("link", { name: "Note 89" }).waitFor();
  await scroll(tab, "main", 700);
  await tab.getByRole("link", { name: "Long" }).dispatchEvent("click");
  await tab.locator("article").getByText("Shear").waitFor();
  await find(tab, "goat");
  await scroll(tab, "main", 900);
  await scroll(tab, ".side-body", 600);
  const places = async () => [await topOf(tab), await topOf(tab, ".side-body")];

  await tab.evaluate(() =>
    addEventListener("pageshow", ({ persisted }) => Object.assign(window, { persisted })),
  );
  await tab.goto(`${host.url}docs/viewer.json`);
  await tab.goBack({ waitUntil: "commit" });
  await eventually(() => tab.evaluate(() => window.persisted).catch(() => {})).toBe(true);
  expect(
    await tab.evaluate(() =>
      [...document.querySelectorAll("main, .side-body")].map((pane) => pane.scrollTop),
    ),
  ).toEqual([600, 900]);
  await tab.reload();
  await eventually(places).toEqual([900, 600]);

  await tab.getByRole("link", { name: /: library/ }).click();
  await tab.getByRole("heading", { name: "Library" }).waitFor();
  expect(await searchBox(tab).inputValue()).toBe("");
  await tab.goBack();
  await eventually(places).toEqual([900, 600]);
  await searchBox(tab).fill("dawn");
  await eventually(places).toEqual([900, 0]);
  await tab.goBack();
  await eventually(() => topOf(tab)).toBe(700);
});

test("on a phone, Back leads from a hit to the results as they were, and from those to the page", async () => {
  const { tab } = await open("#page=farm/long.html", PHONE);
  await tab.locator("article").getByText("Shear").waitFor();
  await scroll(tab, "main", 900);
  await find(tab, "dawn");
  await find(tab, "goat");
  await scroll(tab, ".side-body", 400);
  const hit = tab.getByRole("option").nth(12);
  const title = await hit.locator(".hit-title").textContent();
  const isListed = () => tab.getByRole("listbox").isVisible();
  await hit.tap();
  await tab.getByRole("heading", { name: title }).waitFor();
  expect(await isListed()).toBe(false);

  await tab.getByRole("button", { name: "Back" }).tap();
  await eventually(isListed).toBe(true);
  expect([await topOf(tab, ".side-body"), await hit.getAttribute("aria-selected")]).toEqual([400, "true"]);
  await tab.goBack();
  await eventually(isListed).toBe(false);
  await eventually(() => topOf(tab)).toBe(900);
});

test("on a phone a PDF opens large enough to read, at its marked word, and is zoomed about the middle", async () => {
  const { tab } = await open("#q=leak", { ...PHONE, colorScheme: "dark" });
  await tab.getByRole("option").tap();
  await eventually(() => showsWord(tab)).toBe(true);
  const sheet = tab.getByRole("group", { name: "Page 4" });
  const line = sheet.getByText("Routine").first();
  expect((await line.boundingBox()).height).toBeGreaterThan(11);
  expect(await accessibilityFaults(tab)).toEqual([]);

  const press = (name) => tab.getByRole("button", { name }).tap();
  const middle = async () => {
    const { x, y, width, height } = await sheet.boundingBox();
    const pane = await tab.getByRole("main").boundingBox();
    return [(180 - x) / width, (pane.y + pane.height / 2 - y) / height];
  };
  const widthOf = async () => (await sheet.boundingBox()).width;
  const pixels = () => sheet.locator("canvas").evaluate(({ width }) => width);
  const [width, [x, y], pixelsBefore] = [await widthOf(), await middle(), await pixels()];
  await press("Zoom in");
  await eventually(pixels).toBeGreaterThan(pixelsBefore);
  expect(await widthOf()).toBeCloseTo(1.25 * width, -0.5);
  expect(await middle()).toEqual([expect.closeTo(x, 1.5), expect.closeTo(y, 1.5)]);
  expect(await marked(tab, "word")).toEqual(["leak"]);
  await tab.waitForFunction(
    () => history.state.pageScroll.left === document.querySelector("main").scrollLeft,
  );
  await tab.reload();
  await eventually(middle).toEqual([expect.closeTo(x, 1.5), expect.closeTo(y, 1.5)]);

  // Without a hit it opens at the print, not at its margin.
  await tab.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").tap();
  await tab.getByRole("main").getByRole("link", { name: "Boiler manual" }).tap();
  const { x: start } = await tab
    .getByRole("group", { name: "Page 1" })
    .getByText("Routine")
    .first()
    .boundingBox();
  expect(start).toBeCloseTo(16, -1);

  await press("Fit");
  await eventually(widthOf).toBe(328);
  await press("Zoom out");
  await eventually(widthOf).toBeLessThan(328);
  expect(tab.errors).toEqual([]);
});

test("a removed file or set leaves Recently read, and its title leaves the device", async () => {
  const { tab, host } = await open();
  const desk = folderOf({ "a.md": "# Diary\n\nDear diary.", "b.md": "# Recipes\n\nSoup." });
  await drop(tab, join(desk, "a.md"), join(desk, "b.md"));
  for (const name of ["Diary", "Recipes"]) {
    await tab.getByRole("list", { name: "Your files" }).getByRole("link", { name }).click();
    await tab.locator("article").getByRole("heading", { name }).waitFor();
    await tab.goBack();
  }
  const recent = () =>
    tab.getByRole("navigation", { name: "Recently read" }).locator("a > :first-child").allTextContents();
  await eventually(recent).toEqual(["Recipes", "Diary"]);
  await tab.getByRole("button", { name: "Remove a.md" }).click();
  await eventually(recent).toEqual(["Recipes"]);
  expect(await tab.evaluate(() => JSON.stringify(localStorage))).not.toContain("Diary");

  await install(tab, "Farm");
  await tab.goto(`${host.url}docs/#page=farm/words.html`);
  await eventually(recent).toEqual(["Words", "Recipes"]);
  await tab.goBack();
  await rowOf(tab, "Farm").getByRole("button", { name: "Remove" }).click();
  await tab.getByRole("alertdialog").getByRole("button", { name: "Remove" }).click();
  await eventually(recent).toEqual(["Recipes"]);
});

test("a failure is told in plain words, never as no results, and can be tried again", async () => {
  const { tab, host } = await open();
  const fail = (pattern) => {
    host.intercept = (url, response) => pattern.test(url) && response.writeHead(500).end();
  };
  const retry = async (within) => {
    host.intercept = () => false;
    await within.getByRole("button", { name: "Try again" }).click();
  };
  const status = tab.locator(".status");
  // With the list of sets out of reach too, there is nothing left to search.
  for (const [pattern, query] of [
    [/bundles/, "alpaca"],
    [/bundles|viewer\.json/, "valves"],
  ]) {
    await tab.reload();
    await tab.getByRole("heading", { name: "Farm" }).waitFor();
    fail(pattern);
    await searchBox(tab).fill(query);
    await status.getByRole("alert").waitFor();
    expect(await status.textContent()).toMatch(
      /^The (search could not|host cannot) [A-Za-z,. ]*\.Try again$/,
    );
    await retry(status);
    await eventually(() => status.getByRole("status").textContent()).toBe("1 result");
    await searchBox(tab).fill("");
  }

  for (const pattern of [/open-view/, /documents/]) {
    await tab.goto(`${host.url}docs/`);
    fail(pattern);
    await tab.goto(`${host.url}docs/#page=farm/words.html`);
    const article = tab.locator("article");
    expect(await article.getByRole("alert").textContent()).toMatch(/^This page cannot be shown\. [^/]+$/);
    await retry(article);
    await article.getByText("A race starts").waitFor();
  }
});

test("while no answer comes, the last query's results do not pass for this one's", async () => {
  const { tab } = await open();
  expect(await find(tab, "goat")).toHaveLength(20);
  await tab.evaluate(() => Object.assign(Worker.prototype, { postMessage() {} }) && undefined);
  await searchBox(tab).fill("alpaca");
  await tab.getByText("Searching…").waitFor();
  expect(await tab.getByRole("option").count()).toBe(0);
});
