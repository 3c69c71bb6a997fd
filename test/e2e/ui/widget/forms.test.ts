/** The three forms, and the keyboard in each. */
import { expect, test } from "vitest";
import { page } from "../../../support/sites.ts";
import {
  eventually,
  keywordSite,
  openWidget,
  PHONE,
  recordEvents,
  SCRIPT,
  sharedBrowser,
} from "../../../support/widget.ts";

const browser = await sharedBrowser();
const site = await keywordSite({
  "paper.html": page("Paper lanterns", "<p>Fold lanterns from paper.</p>"),
  "glass.html": page("Glass", "<p>Blown lanterns last longer than most of the other kinds.</p>"),
  "bread.html": page("Bread", "<p>Knead the dough.</p>"),
  "settings.html": page("検索の設定", "<p>検索の設定を変更します。</p>"),
});
const OPENER = '<button id="opener">Menu</button><input id="other" aria-label="Other">';
const focusedId = (tab) => tab.evaluate(() => document.activeElement.id);

test("the arrow keys choose a hit and wrap around, Escape clears, and Enter follows", async () => {
  const { tab, url, box, search, links } = await openWidget(browser, site);
  await search("bread");
  await box.press("Escape");
  expect([await box.inputValue(), await tab.getByRole("option").count()]).toEqual(["", 0]);
  expect(await box.getAttribute("aria-expanded")).toBe("false");

  await search("lanterns");
  expect(await links()).toEqual([`${url}paper.html`, `${url}glass.html`]);
  const chosen = tab.getByRole("option", { selected: true });
  for (const [key, name] of [
    ["Down", "paper"],
    ["Down", "glass"],
    ["Down", "paper"],
    ["Up", "glass"],
  ]) {
    await box.press(`Arrow${key}`);
    expect(await chosen.getAttribute("href")).toBe(`${url}${name}.html`);
    expect(await box.getAttribute("aria-activedescendant")).toBe(await chosen.getAttribute("id"));
  }
  const [other] = await Promise.all([tab.context().waitForEvent("page"), box.press("Control+Enter")]);
  await other.waitForURL(`${url}glass.html`);
  await box.press("Enter");
  await tab.waitForURL(`${url}glass.html`);
});

test.each([
  ["anything has loaded", undefined, /^\/inkling\/(?!widget\.js)/],
  ["the rows of an earlier text are replaced", "lanterns", /\.bin$/],
])("an Enter before %s opens the first hit of what was typed", async (_, earlier, held) => {
  const { tab, url, box, hold, search } = await openWidget(browser, site);
  if (earlier) await search(earlier);
  const release = hold(held);
  // In one task, so that no answer can come between.
  await box.evaluate((input) => {
    input.focus();
    input.value = "dough";
    input.dispatchEvent(new Event("input"));
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  });
  release();
  await tab.waitForURL(`${url}bread.html`);
});

test.each(["inline", "dialog", "page"])(
  "in %s mode, Ctrl-K and / bring the focus, and Escape takes it back",
  async (mode) => {
    const { tab, box, atStage } = await openWidget(browser, site, {
      attributes: `mode="${mode}"`,
      before: OPENER,
    });
    for (const key of ["Control+k", "Meta+k", "/"]) {
      await tab.focus("#opener");
      await tab.keyboard.press(key);
      await tab.keyboard.type("a/b lanterns");
      expect(await box.inputValue()).toBe("a/b lanterns");
      await atStage("keyword");
      await tab.keyboard.press("Escape");
      expect([await focusedId(tab), await tab.getByRole("option").count()]).toEqual(["opener", 0]);
    }
    await tab.focus("#other");
    await tab.keyboard.press("/");
    expect([await focusedId(tab), await tab.inputValue("#other")]).toEqual(["other", "/"]);
  },
);

test("shortcuts can be changed or removed, a hidden box takes none, and the page's own do not see typing", async () => {
  const { tab } = await openWidget(browser, site, {
    before:
      '<inkling-search hidden shortcuts="s"></inkling-search><inkling-search shortcuts=""></inkling-search>',
    attributes: 'id="wanted" shortcuts="mod+j s"',
  });
  for (const [key, id] of [
    ["/", ""],
    ["Control+k", ""],
    ["Control+j", "wanted"],
    ["s", "wanted"],
  ]) {
    await tab.evaluate(() => document.activeElement.blur());
    await tab.keyboard.press(key);
    expect([key, await focusedId(tab)]).toEqual([key, id]);
  }
  await tab.evaluate(() => {
    window.keys = [];
    document.addEventListener("keydown", ({ key }) => keys.push(key));
  });
  await tab.keyboard.type("np");
  await tab.keyboard.press("Tab");
  expect(await tab.evaluate(() => keys)).toEqual(["Tab"]);
});

test("in the page's own dialog, Escape first clears the box and then closes that dialog", async () => {
  const { tab, box, search } = await openWidget(browser, site, { before: "<dialog>", after: "</dialog>" });
  await tab.locator("dialog").evaluate((dialog) => dialog.showModal());
  await search("lanterns");
  await tab.getByRole("option").last().click({ trial: true });
  await box.press("Escape");
  expect(await box.inputValue()).toBe("");
  await box.press("Escape");
  await box.waitFor({ state: "hidden" });
});

test("a dialog opens from its button or from code, and closes by its backdrop, its button or Ctrl-K", async () => {
  const { tab, titles, atStage } = await openWidget(browser, site, { attributes: 'mode="dialog"' });
  await recordEvents(tab, "open", "close");
  const [trigger, dialog] = [
    tab.getByRole("button", { name: "Search" }),
    tab.getByRole("dialog", { name: "Search" }),
  ];
  const closers = [
    () => tab.mouse.click(5, 700),
    () => tab.getByRole("button", { name: "Cancel" }).click(),
    () => tab.keyboard.press("Control+k"),
  ];
  for (const close of closers) {
    await trigger.click();
    await dialog.getByText("Type a few words").click();
    expect(await dialog.isVisible()).toBe(true);
    await close();
    expect([await dialog.isVisible(), await trigger.evaluate((it) => it.matches(":focus"))]).toEqual([
      false,
      true,
    ]);
  }
  expect(await tab.evaluate(() => events.map(([name]) => name).join())).toBe(
    "open,close,open,close,open,close",
  );

  await tab.evaluate(() => document.querySelector("inkling-search").open("dough"));
  await atStage("keyword");
  expect(await titles()).toEqual(["Bread"]);
});

test("the drop-down escapes a clipping header, stays in the window, and closes when the visitor turns away", async () => {
  const css = `main { overflow: hidden; height: 130px; transform: scale(1) } inkling-search { width: 160px; margin-left: auto }
    body::after { content: ""; position: fixed; inset: 150px 0 0; z-index: 2147483647 }`;
  const { tab, box, search } = await openWidget(browser, site, {
    before: '<link rel="stylesheet" href="/host.css">',
    after: OPENER,
    files: { "/host.css": css },
  });
  await search("lanterns");
  await tab.getByRole("option").last().click({ trial: true });
  const [panel, field] = [await tab.locator("[part=panel]").boundingBox(), await box.boundingBox()];
  expect(panel.width).toBeGreaterThan(500);
  expect(panel.x + panel.width).toBeLessThanOrEqual(1280);
  expect(panel.y - field.y - field.height).toBeLessThan(12);

  const state = async () => [await tab.getByRole("option").count(), await box.getAttribute("aria-expanded")];
  await tab.mouse.click(5, 600);
  expect(await state()).toEqual([0, "false"]);
  await box.click();
  expect(await state()).toEqual([2, "true"]);
  await box.press("Tab");
  expect([await focusedId(tab), await state()]).toEqual(["opener", [0, "false"]]);
});

test.each(["inline", "dialog"])(
  "on a phone, %s mode fills the screen, and Cancel gives it back",
  async (mode) => {
    const { tab, atStage } = await openWidget(browser, site, {
      attributes: `mode="${mode}"`,
      after: OPENER,
      viewport: PHONE,
    });
    await tab.emulateMedia({ reducedMotion: "reduce" });
    const beneath = await tab.locator("#opener").boundingBox();
    await tab.locator("inkling-search").click();
    await tab.keyboard.type("lanterns");
    await atStage("keyword");
    expect(await tab.locator("[part~=frame]").boundingBox()).toEqual({ x: 0, y: 0, ...PHONE });
    expect(await tab.locator("#opener").boundingBox()).toEqual(beneath);
    expect(await tab.getByRole("option").count()).toBe(2);
    await tab.getByRole("button", { name: "Cancel" }).click();
    await tab.click("#opener");
  },
);

test.each([
  ["zoomed out to fit", ""],
  ["scrolled sideways", ", initial-scale=1"],
])("on a phone whose page is too wide and is %s, the dialog fills just the screen", async (_, scale) => {
  const { tab, search } = await openWidget(browser, site, {
    attributes: 'mode="dialog"',
    head: `<meta name="viewport" content="width=device-width${scale}">${SCRIPT}`,
    after: `<pre>${"wide ".repeat(20)}</pre>`,
    context: { isMobile: true, viewport: PHONE, reducedMotion: "reduce" },
  });
  await tab.keyboard.press("/");
  await search("lanterns");
  const onScreen = await tab.getByRole("dialog").evaluate((dialog) => {
    const { x, y, width, height } = dialog.getBoundingClientRect();
    const { offsetLeft, offsetTop, scale } = visualViewport;
    const font = Number.parseFloat(getComputedStyle(dialog).fontSize);
    return [x - offsetLeft, y - offsetTop, width, height, font].map((length) => Math.round(length * scale));
  });
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBeGreaterThan(PHONE.width);
  expect(onScreen).toEqual([0, 0, PHONE.width, PHONE.height, 16]);
});

test("a results page keeps its query in the address, beside the page's own parameters", async () => {
  const { tab, url, box, search, atStage, titles } = await openWidget(browser, site, {
    attributes: 'mode="page"',
    path: "search.html?from=menu&q=dough",
  });
  await atStage("keyword");
  expect([await box.inputValue(), await titles()]).toEqual(["dough", ["Bread"]]);
  const entries = await tab.evaluate(() => history.length);
  await search("paper & lanterns");
  await box.press("Enter");
  expect(tab.url()).toBe(`${url}search.html?from=menu&q=paper+%26+lanterns`);
  expect(await tab.evaluate(() => history.length)).toBe(entries);

  await tab.getByRole("option").first().click();
  await tab.waitForURL(`${url}paper.html`);
  await tab.goBack();
  await atStage("keyword");
  expect([await box.inputValue(), (await titles())[0]]).toEqual(["paper & lanterns", "Paper lanterns"]);
});

test("a drop-down links to the results page", async () => {
  const attributes = 'results-page="/find/" parameter="s"';
  const { tab, url, search } = await openWidget(browser, site, { attributes });
  await search("lanterns");
  expect(await tab.getByRole("link", { name: "All results" }).getAttribute("href")).toBe(
    `${url}find/?s=lanterns`,
  );
});

test.each(["inline", "dialog"])("in %s mode, an input method's keys are left to it", async (mode) => {
  const { tab, url, box, search, titles } = await openWidget(browser, site, { attributes: `mode="${mode}"` });
  await tab.keyboard.press("/");
  await search("lanterns");
  await box.selectText();
  const session = await tab.context().newCDPSession(tab);
  const compose = (text) =>
    session.send("Input.imeSetComposition", { text, selectionStart: 0, selectionEnd: 0 });
  // Android's keyboards compose every word, so the search goes on meanwhile.
  await compose("dough");
  await eventually(titles).toEqual(["Bread"]);
  for (const [key, code] of [
    ["ArrowDown", 40],
    ["Escape", 27],
    ["Enter", 13],
  ])
    await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, windowsVirtualKeyCode: code });
  expect([await box.inputValue(), await box.getAttribute("aria-activedescendant")]).toEqual(["dough", null]);

  await compose("けんさく");
  await session.send("Input.insertText", { text: "検索" });
  // Safari's Enter comes after the composition has ended.
  await session.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await eventually(titles).toEqual(["検索の設定"]);
  expect([await tab.getByRole("option").isVisible(), tab.url()]).toEqual([true, `${url}host.html`]);
});

test("the element can be moved and changed, and ends its worker when it is removed", async () => {
  const { tab, search, titles, problems } = await openWidget(browser, site);
  await search("dough");
  await tab.locator("inkling-search").evaluate((element) => {
    document.body.append(element);
    element.setAttribute("placeholder", "Find");
  });
  await tab.getByRole("combobox", { name: "Find" }).waitFor();
  await search("glass");
  expect(await titles()).toEqual(["Glass"]);
  await eventually(() => tab.workers().length).toBe(1);
  await tab.locator("inkling-search").evaluate((element) => element.remove());
  await eventually(() => tab.workers().length).toBe(0);
  expect(problems).toEqual([]);
});
