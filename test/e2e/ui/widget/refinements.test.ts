/** Filters, sorting, languages, versions and several bundles. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, inkling } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";
import {
  axeFindings,
  eventually,
  hostPage,
  keywordSite,
  openWidget,
  PHONE,
  sharedBrowser,
} from "../../../support/widget.ts";

const lamp = (title, colour, material, price) =>
  page(
    title,
    `<p>A lamp.</p><p data-inkling-filter="colour">${colour}</p><p data-inkling-filter="material">${material}</p>
    <p data-inkling-sort="price">${price}</p>`,
  );
const german = (title, body) => page(title, body).replace('lang="en"', 'lang="de"');
const INSTALL =
  "<p>Unpack the archive, run the installer, and then restart the machine before you go on.</p>";

const browser = await sharedBrowser();
const shop = await keywordSite({
  "a.html": lamp("Anvil", "red", "iron", 30),
  "b.html": lamp("Birch", "red", "wood", 100),
  "c.html": lamp("Cedar", "green", "wood", 9),
  "d.html": page("Delivery", "<p>By post.</p>"),
});
const manual = await keywordSite({
  "v1/install.html": page("Install", INSTALL),
  "v2/install.html": page("Install", INSTALL),
  "v1/index.html": page("Welcome", "<p>Floppy disks are supported.</p>"),
  "v2/index.html": page("Welcome", "<p>Clouds and solid disks work well now.</p>"),
});
const translated = await keywordSite({
  "en/kernel.html": page("The kernel", "<p>Linux is the kernel of the system, and it runs the drivers.</p>"),
  "de/kernel.html": german("Der Kern", "<p>Linux ist der Kern des Systems und führt die Treiber aus.</p>"),
});

const menu = (tab, name) => tab.locator("summary", { hasText: name });
const choicesOf = (tab, name) =>
  tab.getByRole("group", { name, exact: true, includeHidden: true }).locator("label").allTextContents();
const sorted = (read) => eventually(async () => (await read()).toSorted());

test("filters count their values: those of one key are alternatives, and keys narrow each other", async () => {
  const { tab, search, titles } = await openWidget(browser, shop);
  await search("lamp");
  await menu(tab, "Colour").click();
  expect(await choicesOf(tab, "Colour")).toEqual(["red 2", "green 1"]);
  const green = tab.getByRole("checkbox", { name: "green" });
  await green.check();
  await sorted(titles).toEqual(["Cedar"]);
  expect([await choicesOf(tab, "Colour"), await choicesOf(tab, "Material")]).toEqual([
    ["red 2", "green 1"],
    ["wood 1"],
  ]);
  expect([await green.evaluate((it) => it.matches(":focus")), await axeFindings(tab)]).toEqual([true, []]);
  await tab.getByRole("checkbox", { name: "red" }).check();
  await sorted(titles).toEqual(["Anvil", "Birch", "Cedar"]);

  await tab.keyboard.press("Escape");
  expect([await green.isVisible(), await menu(tab, "Colour").textContent()]).toEqual([
    false,
    "Colour red, green",
  ]);
  await menu(tab, "Material").click();
  await tab.getByRole("checkbox", { name: "wood" }).check();
  await sorted(titles).toEqual(["Birch", "Cedar"]);

  await search("delivery");
  await tab.getByRole("button", { name: "Search everywhere" }).click();
  await sorted(titles).toEqual(["Delivery"]);
});

test("a results page keeps filters and order in its address, and ignores those that the site lacks", async () => {
  const { tab, url, atStage, titles } = await openWidget(browser, shop, {
    attributes: 'mode="page" label-key-price="Cost"',
    path: "search.html?q=lamp&filter.gone=x&sort=gone&language=xx&version=9",
  });
  await atStage("keyword");
  await sorted(titles).toEqual(["Anvil", "Birch", "Cedar"]);
  await tab.goto(`${url}search.html?q=lamp`);
  await tab.getByRole("radio", { name: "Cost, ascending" }).check();
  await eventually(titles).toEqual(["Cedar", "Anvil", "Birch"]);
  await tab.getByRole("radio", { name: "Cost, descending" }).check();
  await tab.getByRole("checkbox", { name: "wood" }).check();
  await eventually(titles).toEqual(["Birch", "Cedar"]);
  expect([tab.url(), await axeFindings(tab)]).toEqual([
    `${url}search.html?q=lamp&sort=-price&filter.material=wood`,
    [],
  ]);

  await tab.setViewportSize(PHONE);
  await tab.reload();
  await eventually(titles).toEqual(["Birch", "Cedar"]);
  await menu(tab, "Sort").click();
  const chosen = tab.getByRole("radio", { checked: true });
  expect(await chosen.getAttribute("value")).toBe("-price");
  await eventually(() => tab.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});

test("the owner chooses which menus there are, and can set a filter that the visitor cannot lift", async () => {
  const { tab, search, titles } = await openWidget(browser, shop, {
    attributes: 'sorts=""',
    before: '<script src="/early.js" defer></script>',
    head: "",
    after: '<script type="module" src="/inkling/widget.js"></script>',
    files: {
      "/early.js": 'document.querySelector("inkling-search").searchOptions = { filter: { colour: "red" } };',
    },
  });
  await search("lamp");
  await sorted(titles).toEqual(["Anvil", "Birch"]);
  expect(await tab.locator("summary").allTextContents()).toEqual(["Material "]);
});

test("the version being read is searched; across all of them, a page that has not changed is shown once", async () => {
  const { tab, url, search, links } = await openWidget(browser, manual, { path: "v1/host.html" });
  await search("disks");
  expect([await links(), await menu(tab, "Version").textContent()]).toEqual([[`${url}v1/`], "Version v1"]);
  await search("clouds");
  await tab.getByRole("button", { name: "Search everywhere" }).click();
  await eventually(links).toEqual([`${url}v2/`]);
  await search("installer");
  expect(await links()).toHaveLength(1);

  await search("disks");
  expect((await tab.locator("[part=scope]").allTextContents()).toSorted()).toEqual(["v1", "v2"]);
  await menu(tab, "Version").click();
  await tab.getByRole("radio", { name: "v2" }).check();
  await eventually(links).toEqual([`${url}v2/`]);
});

test("the language being read is searched, and the visitor can choose another or all", async () => {
  const { tab, search, titles } = await openWidget(browser, translated, { lang: "de" });
  await search("linux");
  expect([await titles(), await menu(tab, "Sprache").textContent()]).toEqual([
    ["Der Kern"],
    "Sprache Deutsch",
  ]);
  await menu(tab, "Sprache").click();
  await tab.getByRole("radio", { name: "English" }).check();
  await eventually(titles).toEqual(["The kernel"]);
  expect(await tab.locator("[part~=hit]").getAttribute("lang")).toBe("en");
  await tab.getByRole("radio", { name: "Alle" }).check();
  await sorted(titles).toEqual(["Der Kern", "The kernel"]);
});

test("the link to all results keeps the version and the language being read", async () => {
  const attributes = 'results-page="/find.html"';
  const files = { "/find.html": hostPage({ attributes: 'mode="page"' }) };
  const versioned = await openWidget(browser, manual, { path: "v1/host.html", attributes, files });
  await versioned.search("disks");
  await versioned.tab.getByRole("link", { name: "All results" }).click();
  await versioned.tab.waitForURL(`${versioned.url}find.html?q=disks&version=v1`);
  await eventually(versioned.links).toEqual([`${versioned.url}v1/`]);

  const { tab, url, search } = await openWidget(browser, translated, { lang: "de", attributes });
  await search("linux");
  expect(await tab.locator("[part~=all]").getAttribute("href")).toBe(`${url}find.html?q=linux&language=de`);
});

test("several bundles are searched as one, each with its own links", async () => {
  const root = folderOf({
    "docs/lanterns.html": page("Lanterns", "<p>How lanterns work.</p>"),
    "blog/news.html": page("News", "<p>We now sell lanterns.</p>"),
  });
  for (const site of ["docs", "blog"]) await inkling("index", join(root, site), "--keyword-only");
  const { url, search, links } = await openWidget(browser, root, {
    head: '<script type="module" src="/docs/inkling/widget.js"></script>',
    attributes: 'bundle="/docs/inkling/ /blog/inkling"',
  });
  await search("lanterns");
  await sorted(links).toEqual([`${url}blog/news.html`, `${url}docs/lanterns.html`]);
});
