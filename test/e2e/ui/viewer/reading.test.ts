import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf } from "../../../support/cli.ts";
import { HELP_PAGES, page } from "../../../support/sites.ts";
import {
  accessibilityFaults,
  drop,
  find,
  hostOf,
  marked,
  pdfOf,
  rowOf,
  searchBox,
  tabOf,
  viewerOf,
  zipOf,
} from "../../../support/viewer.ts";

const PICTURE = readFileSync("public/icon-512.png");
const FILLER = "<p>Nothing of note is said here.</p>".repeat(60);

const browser = await launchChromium(NO_OTHER_HOSTS);
const chapters = Array.from({ length: 8 }, (_, at) => `<h1>Chapter ${at + 1}</h1><p>Routine work.</p>`);
const pdf = await pdfOf(
  browser,
  "Boiler manual",
  ...chapters,
  "<h1>Faults</h1><p>Bleed the radiator when it gurgles.</p>",
);
const site = await viewerOf({
  Help: HELP_PAGES,
  Garden: {
    "README.md":
      "# Garden\n\nSee [watering](care/water.md#in-summer), [the shed](care/shed/) or <https://example.com/>.",
    "care/water.md": `# Watering\n\n## In spring\n\n${FILLER}\n\n## In summer\n\nWater the roses nightly.\n\n${FILLER}`,
    "care/shed/index.html": page(
      "The shed",
      '<p>A can for watering roses. <img alt="Can" src="../can.png"></p>',
    ),
    "care/can.png": PICTURE,
    "boiler.pdf": pdf,
  },
});
afterAll(() => browser.close());

async function open(fragment = "", options = {}, served = site) {
  const host = await hostOf(served);
  const tab = await tabOf(browser, `${host.url}docs/${fragment}`, options);
  await searchBox(tab).waitFor();
  return { host, tab };
}

const heading = (tab, name) => tab.locator("article").getByRole("heading", { name, exact: true });
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
const comesIntoSight = (locator) => expect.poll(() => isInSight(locator), { timeout: 60_000 }).toBe(true);

test("the keyboard searches all sets or one, and a copied link opens the marked hit in another browser", async () => {
  const { tab } = await open("", { permissions: ["clipboard-read", "clipboard-write"] });
  await tab.keyboard.press("/");
  await tab.keyboard.type("gar");
  await tab.keyboard.press("Tab");
  expect(await searchBox(tab).getAttribute("placeholder")).toBe("Search Garden");
  expect(await find(tab, "nightly")).toEqual(["Watering"]);
  await tab.keyboard.press("Escape");
  await tab.keyboard.press("Backspace");
  const titles = await find(tab, "nightly");
  expect(titles.toSorted()).toEqual(["Backups", "Watering"]);

  if (titles[1] === "Watering") await tab.keyboard.press("ArrowDown");
  await tab.keyboard.press("Enter");
  await tab.getByRole("button", { name: "Copy link" }).click();
  await tab.getByText("Copied").waitFor();
  const other = await tabOf(browser, await tab.evaluate(() => navigator.clipboard.readText()));
  expect(await marked(other, "word")).toEqual(["nightly"]);
  expect((await marked(other, "passage"))[0]).toMatch(/^Water the roses nightly/);
  await comesIntoSight(other.locator("article").getByText("Water the roses"));
  expect(await searchBox(other).inputValue()).toBe("nightly");
  expect([...tab.errors, ...other.errors]).toEqual([]);
});

test("a correction is named only where it has hits", async () => {
  const { tab } = await open();
  const status = tab.locator(".status").getByRole("status");
  expect(await find(tab, "radiatr")).toEqual(["Boiler manual"]);
  expect(await status.textContent()).toBe("1 result for “radiator”");
  await tab.getByLabel("Where to search").selectOption("Help");
  expect(await find(tab, "radiatr")).toEqual([]);
  expect(await status.textContent()).toBe("Nothing found for “radiatr”");
});

test("links, the outline, related pages and the history lead where they should", async () => {
  const { tab } = await open();
  await tab.getByRole("main").getByRole("link", { name: "Garden" }).click();
  const article = tab.locator("article");
  expect(await article.getByRole("link", { name: "example.com" }).getAttribute("rel")).toContain(
    "noreferrer",
  );
  await article.getByRole("link", { name: "watering" }).click();
  await comesIntoSight(heading(tab, "In summer"));
  await tab.getByRole("navigation", { name: "On this page" }).getByText("In spring").click();
  await comesIntoSight(heading(tab, "In spring"));

  const related = tab
    .getByRole("navigation", { name: "Related pages" })
    .getByRole("link", { name: "The shed" });
  await related.click();
  await expect
    .poll(() => tab.getByAltText("Can").evaluate((image) => image.naturalWidth), { timeout: 60_000 })
    .toBe(512);
  await tab.goBack();
  // Where it was left, not where its anchor is.
  await comesIntoSight(article.locator("p").last());

  await tab.reload();
  const recent = tab.getByRole("navigation", { name: "Recently read" }).locator("a > :first-child");
  await recent.first().waitFor();
  expect(await recent.allTextContents()).toEqual(["Watering", "The shed", "Garden"]);
  await tab.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  await tab.getByRole("main").getByRole("link", { name: "Boiler manual" }).waitFor();
  await tab.goto(tab.url().replace(/#.*/, "#page=garden/gone.html"));
  await tab.getByText("There is no page at “gone.html”").waitFor();
});

test("a hit in a PDF is marked on its rendered page", async () => {
  const { tab } = await open();
  expect(await find(tab, "gurgling radiator")).toEqual(["Boiler manual"]);
  await tab.keyboard.press("Enter");
  expect((await marked(tab, "word")).toSorted()).toEqual(["gurgles", "radiator"]);
  const last = tab.getByRole("group", { name: "Page 9" });
  await comesIntoSight(last.getByText("radiator"));
  const inkUnderMark = await last.locator("canvas").evaluate((canvas) => {
    const [word, view] = [[...CSS.highlights.get("word")][0], canvas].map((each) =>
      each.getBoundingClientRect(),
    );
    const box = [word.x - view.x, word.y - view.y, word.width, word.height];
    const { data } = canvas
      .getContext("2d")
      .getImageData(...box.map((length) => (length * canvas.width) / view.width));
    return data.filter((level) => level < 100).length / data.length;
  });
  expect(inkUnderMark).toBeGreaterThan(0.03);
  expect(await tab.locator(".pdf-page canvas").count()).toBeLessThan(9);

  await tab.getByRole("navigation", { name: "On this page" }).getByText("Chapter 3").click();
  await comesIntoSight(tab.getByRole("group", { name: "Page 3" }).getByText("Routine"));
  expect(tab.errors).toEqual([]);
});

test("dropped files, folders and archives go in, the unreadable are named, and nothing is sent", async () => {
  const scan = await pdfOf(
    browser,
    "Scan",
    `<img src="data:image/png;base64,${PICTURE.toString("base64")}">`,
  );
  const desk = folderOf({
    "trip/plan.md": "# Trip plan\n\nTake the funicular. [Packing](lists/packing.txt) ![Map](map.png)",
    "trip/lists/packing.txt": "Bring <b>crampons</b>",
    "trip/map.png": PICTURE,
    "trip/.secrets.md": "hidden",
    "old.zip": await zipOf({ "a.html": page("Archived", "<p>A zeppelin.</p>"), "__MACOSX/._a.html": "x" }),
    "heating.pdf": pdf,
    "scan.pdf": scan,
    "cut.pdf": pdf.subarray(0, 300),
    "cut.zip": "PK",
    "sheet.xlsx": "x",
    "empty.txt": "",
  });
  const { tab, host } = await open();
  await drop(tab, ...readdirSync(desk).map((name) => join(desk, name)));
  await tab.getByText("Added 4 files. 5 could not be added").waitFor();
  expect(await tab.locator(".failures li").allTextContents()).toEqual([
    expect.stringMatching(/^cut.pdf: It is not a readable PDF/),
    expect.stringMatching(/^cut.zip: It is not a readable zip archive/),
    "empty.txt: It is empty.",
    expect.stringMatching(/^scan.pdf: It has no text. If it is a scan/),
    "sheet.xlsx: It is not HTML, Markdown, text or PDF.",
  ]);

  await tab.reload();
  await tab.getByRole("list", { name: "Your files" }).waitFor();
  expect(await find(tab, "zeppelin")).toEqual(["Archived"]);
  // A file that has one word of the query does not take a place from pages that have more.
  expect((await find(tab, "watering roses funicular")).indexOf("Trip plan")).toBe(2);
  await find(tab, "funicular");
  await tab.keyboard.press("Enter");
  await expect
    .poll(() => tab.getByAltText("Map").evaluate((image) => image.naturalWidth), { timeout: 60_000 })
    .toBe(512);
  await tab.locator("article").getByRole("link", { name: "Packing" }).click();
  await tab.locator("article").getByText("Bring <b>crampons</b>").waitFor();
  await tab.getByLabel("Where to search").selectOption("Your files");
  expect(await find(tab, "radiator")).toEqual(["Boiler manual"]);
  await tab.keyboard.press("Enter");
  await comesIntoSight(tab.getByRole("group", { name: "Page 9" }).getByText("radiator"));

  await tab.getByRole("link", { name: /: library/ }).click();
  await tab.getByRole("button", { name: "Remove old/a.html" }).click();
  await tab.getByRole("link", { name: "Archived" }).waitFor({ state: "detached" });
  expect(await find(tab, "zeppelin")).toEqual([]);
  expect(
    host.requests.filter(
      (url) => !/^\/docs\/((app|bundles|documents)\/[\w./-]+|viewer.json|service-worker.js|)$/.test(url),
    ),
  ).toEqual([]);
  expect(host.requests.join()).not.toMatch(/trip|packing|heating/);
  expect(tab.errors).toEqual([]);
});

test.each([
  ["the sanitiser alone", true],
  ["the sanitiser and the policy", false],
])("under %s, a document neither runs nor reaches storage or the network", async (_, bypassCSP) => {
  const served = folderOf();
  const host = await hostOf(served);
  const leak = `${host.url}leak`;
  const code = `localStorage.ran=1;fetch('${leak}')`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90" onload="${code}"><script>${code}</script>
    <style>@import "${leak}";</style><image href="${leak}"/><text y="20">Figure</text></svg>`;
  const markup = `<script>${code}</script><script src="${leak}"></script><base href="${leak}/">
    <link rel="stylesheet" href="${leak}"><link rel="prefetch" href="${leak}"><style>*{background:url(${leak})}</style>
    <img src="${leak}" srcset="${leak} 2x" onerror="${code}"><img src="/leak"><img alt="Drawing" src="drawing.svg">
    <p style="background:url(${leak})" onclick="${code}">Mandrake</p><table background="${leak}"><tr><td>a</table>
    <iframe src="${leak}"></iframe><object data="${leak}"></object><video poster="${leak}" src="${leak}"></video>
    <input type="image" src="${leak}"><form action="${leak}"><input name="password"></form>${svg}
    <math href="javascript:${code}"><mi>x</mi></math><a href="javascript:${code}" ping="${leak}">Press</a>`;
  const files = {
    "a.html": page("&lt;img src=x onerror=localStorage.ran=1&gt;", markup),
    "b.md": `# Markdown\n\n![](${leak})\n\n${markup.replaceAll(/^ +/gm, "")}`,
    "drawing.svg": svg,
  };
  await viewerOf({ '<b>"Bad"': files }, { site: served });
  const tab = await tabOf(browser, `${host.url}docs/`, { bypassCSP });
  await tab.getByRole("heading", { name: '<b>"Bad"' }).waitFor();
  await drop(tab, ...Object.keys(files).map((name) => join(folderOf(files), name)));
  await tab.getByText("Added 2 files").waitFor();
  expect(await find(tab, "mandrake")).toContain("<img src=x onerror=localStorage.ran=1>");

  const article = tab.locator("article");
  for (const path of ["b-bad/a.html", "b-bad/b.md", "~/a.html", "~/b.md"]) {
    await tab.goto(`${host.url}docs/#library`);
    await tab.goto(`${host.url}docs/#page=${path}`);
    await article.getByText("Mandrake").click();
    await article.getByText("Press").click();
    await article.locator("img[alt=Drawing][src]").waitFor();
    expect(
      await article.locator("script, style, link, iframe, object, form, input, svg, [style], [href]").count(),
    ).toBe(0);
  }
  // As "Open image in new tab" would, and then each stored file at its own address.
  const other = await tab.context().newPage();
  await other.goto(await article.getByAltText("Drawing").getAttribute("src"));
  expect(await other.evaluate(() => document.querySelectorAll("script, [onload], style").length)).toBe(0);
  for (const name of readdirSync(join(served, "docs/documents")))
    await expect(other.goto(`${host.url}docs/documents/${name}`)).rejects.toThrow("Download is starting");

  expect(await tab.evaluate(() => localStorage.ran)).toBeUndefined();
  expect(host.requests.filter((url) => url.includes("leak"))).toEqual([]);
});

test.each(["light", "dark"])(
  "on a phone, in %s, results give way to the page and all is accessible",
  async (colorScheme) => {
    const { tab } = await open("", {
      colorScheme,
      viewport: { width: 360, height: 700 },
      isMobile: true,
      hasTouch: true,
    });
    const overflow = () =>
      tab.evaluate(() =>
        Math.max(...[document.body, document.querySelector("main")].map((each) => each.scrollWidth)),
      );
    expect([await accessibilityFaults(tab), await overflow()]).toEqual([[], 360]);
    await find(tab, "nightly");
    expect(await tab.getByRole("heading", { name: "Library" }).isVisible()).toBe(false);
    await tab.getByRole("option", { name: /Backups/ }).tap();
    await heading(tab, "Backups").waitFor();
    expect(await tab.getByRole("listbox").isVisible()).toBe(false);
    expect([await accessibilityFaults(tab), await overflow()]).toEqual([[], 360]);
    await tab.setViewportSize({ width: 1300, height: 800 });
    expect(await accessibilityFaults(tab)).toEqual([]);

    const isWhite = () =>
      tab.evaluate(() => getComputedStyle(document.documentElement).backgroundColor === "rgb(255, 255, 255)");
    expect(await isWhite()).toBe(colorScheme === "light");
    await tab.getByRole("button", { name: "Switch between light and dark" }).tap();
    await tab.reload();
    await searchBox(tab).waitFor();
    expect(await isWhite()).toBe(colorScheme === "dark");
  },
);

test("a host that fails for a moment is asked again, and Enter waits for the hits of what was typed", async () => {
  const host = await hostOf(
    await viewerOf({ Nuts: { "a.md": "# Walnut\n\nHard.", "b.md": "# Pecan\n\nSweet." } }),
  );
  let failures = 1;
  host.intercept = (url, response) =>
    url.endsWith("viewer.json") && failures-- > 0 && response.writeHead(503).end();
  const tab = await tabOf(browser, `${host.url}docs/`);
  await rowOf(tab, "Nuts").waitFor();
  expect(host.requests.filter((url) => url.endsWith("viewer.json")).length).toBeGreaterThan(1);
  expect(await find(tab, "walnut")).toEqual(["Walnut"]);
  await searchBox(tab).evaluate(async (box) => {
    box.value = "pecan";
    box.dispatchEvent(new Event("input"));
    await Promise.resolve();
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  });
  await tab.waitForURL(/page=nuts.*\.md/);
  expect(tab.url()).toContain("b.md");
});
