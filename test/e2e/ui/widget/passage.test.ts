/** Following a hit to its passage. */
import { expect, test } from "vitest";
import { page } from "../../../support/sites.ts";
import {
  eventually,
  keywordSite,
  openWidget,
  PHONE,
  SCRIPT,
  sharedBrowser,
} from "../../../support/widget.ts";

const GAP = "<br>".repeat(90);
const HEAD = `${SCRIPT}<link rel="stylesheet" href="/tabs.css"><script src="/tabs.js" defer></script>`;
const VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">';
const target = (title, body, head = HEAD) => page(title, `${GAP}${body}${GAP}`, head);
const sentence = (word) => `<p>The <b>${word}</b> is kept\n   behind the old shed.</p>`;
const tabs = (word, tab, panel) =>
  `<div><div role="tablist">${[0, 1].map((at) => `<button role="tab" ${tab(at)}>Tab</button>`).join("")}</div>
  <div><div role="tabpanel" ${panel(0)}><p>Nothing.</p></div>
  <div role="tabpanel" hidden ${panel(1)}>${sentence(word)}</div></div></div>`;

const HIDDEN = {
  zeppelin: `<details><summary>More</summary><details><summary>Yet more</summary>${sentence("zeppelin")}</details></details>`,
  glider: `<div hidden="until-found">${sentence("glider")}</div>`,
  balloon: tabs(
    "balloon",
    (at) => `aria-controls="p${at}"`,
    (at) => `id="p${at}"`,
  ),
  rocket: tabs(
    "rocket",
    () => "",
    () => "",
  ),
  airship: tabs(
    "airship",
    (at) => `id="t${at}"`,
    (at) => `aria-labelledby="t${at}"`,
  ),
  biplane: `<div class="set"><input type="radio" name="t" checked><input type="radio" name="t" id="second">
    <div class="content"><div><p>Nothing.</p></div><div>${sentence("biplane")}</div></div></div>`,
};

const WIDE = "wide ".repeat(150);
const layout = (body) => `<link rel="stylesheet" href="/layout.css">${body}`;
const OUT_OF_SIGHT = {
  kestrel: layout(`<header></header>${GAP}<h2 id="k">Birds</h2><p>A kestrel hovers.</p>${GAP}`),
  osprey: layout(
    `<div class="smooth"></div><header></header>${GAP}<h2 id="o">Birds</h2><p>An osprey dives.</p>${GAP}`,
  ),
  merlin: layout(`${GAP}<pre>${"line\n".repeat(40)}${WIDE} merlin ${WIDE}</pre>${GAP}`),
  harrier: layout(
    `${GAP}<div class="pane" dir="rtl"><table><tr><th>Name<td>${WIDE}<td>harrier<td>${WIDE}</table></div>${GAP}`,
  ),
  buzzard: layout(`${GAP}<table><tr><td>${WIDE}<td>buzzard</table>${GAP}`),
};

const browser = await sharedBrowser();
const site = await keywordSite({
  ...Object.fromEntries(
    Object.entries(HIDDEN).map(([word, body], at) => [`${word}.html`, target(`Craft ${at}`, body)]),
  ),
  ...Object.fromEntries(
    Object.entries(OUT_OF_SIGHT).map(([word, body], at) => [
      `${word}.html`,
      page(`Bird ${at}`, body, `${SCRIPT}${VIEWPORT}`),
    ]),
  ),
  "layout.css": `header { position: sticky; top: 0; height: 40vh; background: white }
    html:has(.smooth) { scroll-behavior: smooth } pre, .pane { overflow: auto; max-height: 10em }
    td { white-space: nowrap } th { position: sticky; right: 0; background: white }`,
  "tabs.css": `.content > div, #second:checked ~ .content > :first-child { display: none }
    .content > :first-child, #second:checked ~ .content > :last-child { display: block }`,
  "tabs.js": `for (const [at, tab] of document.querySelectorAll("[role=tab]").entries())
    tab.onclick = () => document.querySelectorAll("[role=tabpanel]").forEach((panel, each) => (panel.hidden = each !== at));`,
  "guide/index.html": target(
    "Guide",
    `<h2 id="first">First</h2><p>Oil the hinge of the gate weekly.</p>${GAP}
    <h2 id="größe">Winter</h2>${GAP}<p>In frost, <span data-inkling-ignore>Copy</span> oil the hinge of the gate daily.</p>`,
  ),
  "heading.html": target(
    "Bare",
    `<p>Intro.</p>${tabs(
      "",
      () => "",
      () => "",
    ).replace(sentence(""), '<h2 id="q">Quadcopters</h2>')}`,
  ),
  "plain.html": target("Plain", `<details><summary>More</summary>${sentence("gyro-copter")}</details>`, ""),
});

/** The text of each mark, with whether a visitor can see it. */
const marksIn = (tab) =>
  tab.evaluate(() =>
    [...(CSS.highlights.get("inkling-match") ?? [])].map((range) => {
      const { top, left, right } = range.getBoundingClientRect();
      const { offsetLeft, offsetTop, width, height } = visualViewport;
      const isOnScreen =
        left >= offsetLeft && right <= offsetLeft + width && top >= offsetTop && top < offsetTop + height;
      const isOnTop = document.elementFromPoint(left + 2, top + 2) === range.startContainer.parentElement;
      return [range.toString(), isOnScreen && isOnTop];
    }),
  );

test.each(Object.keys(HIDDEN))("the hidden word %s is revealed, scrolled to and marked", async (word) => {
  const { tab, url, box, search, problems } = await openWidget(browser, site);
  await search(word);
  await box.press("Enter");
  await tab.waitForURL(`${url}${word}.html`);
  await eventually(() => marksIn(tab)).toEqual([[word, true]]);
  expect(problems).toEqual([]);
});

test.each([
  ["kestrel", "under a sticky header"],
  ["osprey", "under a sticky header, after a smooth scroll"],
  ["merlin", "far down and to the side in a block of code"],
  ["harrier", "to the side in a right-to-left table"],
  ["buzzard", "in a table that stretches the page"],
])("on a phone, the word %s is brought out from %s", async (word) => {
  const { tab, box, search } = await openWidget(browser, site, {
    context: { viewport: PHONE, isMobile: true },
  });
  await search(word);
  await box.press("Enter");
  await tab.waitForURL(new RegExp(word));
  await eventually(() => marksIn(tab)).toEqual([[word, true]]);
});

test("the passage is marked in its own section, across what was not indexed, and the page's markup is untouched", async () => {
  const { tab, url, host, search } = await openWidget(browser, site);
  await search("frost hinge");
  await tab.getByRole("option").first().click();
  await tab.waitForURL(`${url}guide/#gr%C3%B6%C3%9Fe`);
  await eventually(() => marksIn(tab)).toEqual([
    ["frost", true],
    ["hinge", true],
  ]);
  const isUntouched = await tab.evaluate(async () => {
    const served = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    return served.documentElement.isEqualNode(document.documentElement);
  });
  expect(isUntouched).toBe(true);
  await tab.keyboard.press("Escape");
  expect(await marksIn(tab)).toEqual([]);

  host.requests.length = 0;
  await tab.reload({ waitUntil: "networkidle" });
  expect([await marksIn(tab), host.requests.filter((path) => /passage/.test(path))]).toEqual([[], []]);
});

test("a section that is only a heading is revealed too", async () => {
  const { tab, box, search } = await openWidget(browser, site);
  await search("quadcopters");
  await box.press("Enter");
  await tab.getByRole("heading", { name: "Quadcopters" }).waitFor();
  await tab.waitForFunction(() => scrollY > 500);
});

test("a hit that is opened in a new tab is marked there, and the list stays open", async () => {
  const { tab, search } = await openWidget(browser, site);
  await search("zeppelin");
  const [other] = await Promise.all([
    tab.context().waitForEvent("page"),
    tab.getByRole("option").click({ button: "middle" }),
  ]);
  await other.waitForURL(/zeppelin/);
  await eventually(() => marksIn(other)).toEqual([["zeppelin", true]]);
  expect(await tab.getByRole("option").isVisible()).toBe(true);
});

test("a hit on the page being read closes the dialog and is marked without a reload", async () => {
  const { tab, url } = await openWidget(browser, site);
  await tab.goto(`${url}guide/`);
  await tab.evaluate(() => document.body.insertAdjacentHTML("afterbegin", '<inkling-search mode="dialog">'));
  await tab.keyboard.press("/");
  await tab.keyboard.type("frost\n");
  await eventually(() => marksIn(tab)).toEqual([["frost", true]]);
  expect([await tab.locator("inkling-search").count(), await tab.getByRole("dialog").count()]).toEqual([
    1, 0,
  ]);
});

test("a router can take over the navigation, and the passage is marked when its page arrives", async () => {
  const { tab, url, box, search } = await openWidget(browser, site, { after: '<div id="view"></div>' });
  await tab.evaluate(() =>
    addEventListener("inkling-select", async (event) => {
      event.preventDefault();
      history.pushState(null, "", event.detail.url);
      const html = await (await fetch(event.detail.url)).text();
      const content = new DOMParser().parseFromString(html, "text/html").querySelector("main");
      setTimeout(() => document.getElementById("view").replaceChildren(content), 150);
    }),
  );
  await search("zeppelin");
  await box.press("Enter");
  await eventually(() => marksIn(tab)).toEqual([["zeppelin", true]]);
  expect([tab.url(), await tab.title()]).toEqual([`${url}zeppelin.html`, "Host"]);
});

test('with marking="fragment", the browser reveals the passage on a page that has no script', async () => {
  const { tab, url, box, search, links } = await openWidget(browser, site, {
    attributes: 'marking="fragment"',
  });
  await search("gyro-copter");
  expect(await links()).toEqual([`${url}plain.html`]);
  await box.press("Enter");
  await tab.waitForURL(/plain\.html/);
  await tab.waitForFunction(() => document.querySelector("details").open && scrollY > 500);
});
