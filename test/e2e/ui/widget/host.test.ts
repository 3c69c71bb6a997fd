/** Fitting the page that the widget is put in. */
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { listen, staticHost } from "../../../../src/node/io/static-host.ts";
import { visit } from "../../../support/browser.ts";
import { folderOf, inkling } from "../../../support/cli.ts";
import { HELP_SITE, page } from "../../../support/sites.ts";
import {
  axeFindings,
  eventually,
  hostPage,
  keywordSite,
  openWidget,
  recordEvents,
  sharedBrowser,
} from "../../../support/widget.ts";

const PAGES = {
  "guide/index.html": page("Guide", '<h2 id="light">Light</h2><p>Hang the lanterns.</p>'),
  "bread.html": page("Bread", "<p>Knead the dough.</p>"),
};
const browser = await sharedBrowser();
const site = await keywordSite(PAGES);

const styled = (css, more) =>
  openWidget(browser, site, {
    before: '<link rel="stylesheet" href="/host.css">',
    files: { "/host.css": css },
    ...more,
  });
const styleOf = (tab, selector, property) =>
  tab
    .locator(selector)
    .first()
    .evaluate((it, property) => getComputedStyle(it)[property], property);

test.each([
  ["slash", "", "guide/"],
  ["bare", 'base-url="/proj/v2"', "guide"],
  ["file", 'base-url="/proj/v2/" bundle="../inkling"', "guide/index.html"],
])(
  "under a sub-path, with %s links and [%s], a link has the base once and opens",
  async (style, attributes, path) => {
    const root = folderOf();
    await inkling("index", folderOf(PAGES, join(root, "proj/v2")), "--keyword-only", "--link-style", style);
    const { tab, url, box, search, links, problems } = await openWidget(browser, root, {
      path: "proj/v2/nested/host.html",
      head: '<script type="module" src="../inkling/widget.js?v=3"></script>',
      attributes,
    });
    await search("lanterns");
    expect(await links()).toEqual([`${url}proj/v2/${path}#light`]);
    await box.press("Enter");
    await tab.getByRole("heading", { name: "Light" }).waitFor();
    expect(problems).toEqual([]);
  },
);

test("from a CDN's origin, the search and the models run, and links lead to the site", async () => {
  const files = staticHost(HELP_SITE);
  const cdn = await listen((request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    files(request, response);
  }, 0);
  onTestFinished(() => {
    cdn.server.closeAllConnections();
    cdn.server.close();
  });
  const { tab, host, url, problems } = await visit(browser, folderOf());
  const html = hostPage({
    head: `<script type="module" src="${cdn.url}inkling/widget.js"></script>`,
    attributes: 'base-url="/" models="on"',
  });
  const policy = `default-src 'self' ${cdn.url}; script-src 'self' ${cdn.url} 'wasm-unsafe-eval'; worker-src blob: ${cdn.url}`;
  host.intercept = (_, response) =>
    response.writeHead(200, { "content-type": "text/html", "content-security-policy": policy }).end(html);
  await tab.goto(url);
  await tab.getByRole("combobox").fill("forgot login");
  await tab.locator("[data-stage=rerank]").waitFor();
  expect(await tab.getByRole("option").first().getAttribute("href")).toBe(`${url}password.html`);
  expect([host.requests, problems.filter((problem) => !problem.startsWith(cdn.url))]).toEqual([["/"], []]);
});

test("an app's bundler can take the widget in, and a server can import it", async () => {
  const root = folderOf({
    "package.json": '{ "type": "module" }',
    "index.html": hostPage({
      head: '<script type="module" src="main.js"></script>',
      attributes: 'bundle="/inkling/"',
      lang: "fr",
    }),
    "main.js": 'import "inkling-search/widget";',
  });
  for (const path of ["package.json", "dist/browser"])
    cpSync(path, join(root, "node_modules/inkling-search", path), { recursive: true });
  execFileSync(process.execPath, [join(root, "main.js")]);
  await build({
    root,
    configFile: false,
    logLevel: "error",
    base: "/app/",
    build: { outDir: join(site, "app") },
  });
  const { tab, url, host, problems } = await visit(browser, site, "app/");
  // The panel's script has a name of the bundler's choosing, and fails at first.
  host.intercept = (path, response) => path.includes("widget-panel") && response.writeHead(503).end();
  await tab.getByRole("combobox").fill("dough");
  const retry = tab.getByRole("button", { name: "Réessayer" });
  await retry.waitFor();
  host.intercept = () => false;
  await retry.click();
  await tab.getByText("1 résultat", { exact: true }).waitFor();
  expect(await tab.getByRole("option").getAttribute("href")).toBe(`${url}bread.html`);
  expect([host.requests.filter((path) => /^\/inkling\/.*\.js$/.test(path)), problems]).toEqual([[], []]);
});

test("it is light or dark as the page is, follows a change, and can be told which", async () => {
  const css = `.night body { color: oklch(0.95 0.02 250); background: #111 }
    @media (prefers-color-scheme: dark) { .auto { color-scheme: dark; background: #111 } }`;
  const { tab, search } = await styled(css);
  const isDark = () =>
    eventually(async () => (await styleOf(tab, "[part=panel]", "backgroundColor")) !== "rgb(255, 255, 255)");
  const setClass = (name) => tab.evaluate((name) => (document.documentElement.className = name), name);
  // A page with one theme keeps it, whatever the visitor's system prefers.
  await tab.emulateMedia({ colorScheme: "dark" });
  await search("lanterns");
  await isDark().toBe(false);
  await setClass("night");
  await isDark().toBe(true);
  await tab.getByRole("combobox").press("ArrowDown");
  expect(await axeFindings(tab)).toEqual([]);
  await setClass("auto");
  await isDark().toBe(true);
  await tab.emulateMedia({ colorScheme: "light" });
  await isDark().toBe(false);
  await tab.locator("inkling-search").evaluate((element) => element.setAttribute("theme", "dark"));
  await isDark().toBe(true);
});

test.each([
  ["dark", "", "body { color: #eee; background: #111 }"],
  ["dark", 'theme="dark"', "body { color: #eee; background: #111 }"],
  ["dark", 'theme="light"', "body { color: #eee; background: #111 }"],
  ["light", 'theme="dark"', ""],
  ["partly dark", "", "inkling-search { color: #eee; background: #111 }"],
])("on a %s site, a results page with [%s] is readable before it is touched", async (_, theme, css) => {
  const { tab, atStage } = await styled(css, {
    attributes: `mode="page" ${theme}`,
    path: "find.html?q=lanterns",
  });
  await atStage("keyword");
  // Axe passes over text of just its background's colour, so that is ruled out first.
  const hasGround = (await styleOf(tab, "[part=panel]", "backgroundColor")) !== "rgba(0, 0, 0, 0)";
  expect([hasGround, await styleOf(tab, "[part=title]", "color")]).toEqual([
    theme === (css ? 'theme="light"' : 'theme="dark"'),
    theme === 'theme="light"' ? "rgb(27, 30, 38)" : "rgb(236, 238, 243)",
  ]);
  expect(await axeFindings(tab)).toEqual([]);
});

test("variables and parts restyle it", async () => {
  const { tab, box, search } =
    await styled(`:root { --inkling-background: rgb(1, 2, 3); --inkling-font: monospace }
    inkling-search::part(mark) { color: rgb(4, 5, 6) } inkling-search::part(chosen) { color: rgb(7, 8, 9) }`);
  await search("lanterns");
  await box.press("ArrowDown");
  expect([
    await styleOf(tab, "[part=panel]", "backgroundColor"),
    await styleOf(tab, "[part=title]", "fontFamily"),
    await styleOf(tab, "mark", "color"),
    await styleOf(tab, "[role=option]", "color"),
  ]).toEqual(["rgb(1, 2, 3)", "monospace", "rgb(4, 5, 6)", "rgb(7, 8, 9)"]);
});

test("the page's styles do not reach the results, and the widget adds nothing to the page", async () => {
  const hostile = `html { font-size: 62.5% } a, input, mark, span, div, dialog, button { display: none !important }
    * { letter-spacing: 1em; line-height: 4; text-transform: uppercase; text-indent: 3em; white-space: pre; font-size: 40px;
    font-weight: 900; font-style: italic; text-align: center; color: #700; --line: red; --text: red; --lines: 1 }`;
  const pictures = [];
  for (const css of ["", hostile]) {
    const { tab, search } = await styled(css, { attributes: 'mode="dialog"' });
    await tab.emulateMedia({ reducedMotion: "reduce" });
    const pageState = () =>
      tab.evaluate(() => [
        document.documentElement.outerHTML.replace(/ data-stage="\w+"/, ""),
        document.adoptedStyleSheets.length,
      ]);
    const before = await pageState();
    await tab.keyboard.press("/");
    await search("lanterns");
    pictures.push(await tab.getByRole("listbox").screenshot({ caret: "initial" }));
    expect(await pageState()).toEqual(before);
  }
  expect(pictures[1].equals(pictures[0])).toBe(true);
});

test("analytics hear of a query once typing pauses, and of the hit that was chosen", async () => {
  const { tab, url, box, search } = await openWidget(browser, site);
  await recordEvents(tab, "query", "select");
  await tab.evaluate(() => addEventListener("inkling-select", (event) => event.preventDefault()));
  await tab.clock.install();
  await tab.clock.pauseAt(Date.now() + 60_000);
  for (const text of ["qzx", "qzxw", "qzxwvk"]) await search(text);
  await tab.clock.runFor(1000);
  await search("lanterns");
  await box.press("Enter");
  await tab.clock.runFor(5000);
  expect(await tab.evaluate(() => events)).toMatchObject([
    ["query", { query: "qzxwvk", hits: [] }],
    ["query", { query: "lanterns" }],
    [
      "select",
      { query: "lanterns", position: 1, url: `${url}guide/#light`, newTab: false, hit: { title: "Guide" } },
    ],
  ]);
});

test.each([
  ["pt-BR", "Pesquisar", "1 resultado"],
  ["zh-TW", "搜尋", "1 筆結果"],
  ["no", "Søk", "1 resultat"],
  ["tlh", "Search", "1 result"],
])("a page in %s gets its labels, and only then their script", async (lang, name, count) => {
  const { tab, host, search } = await openWidget(browser, site, { lang });
  await tab.getByRole("combobox", { name }).waitFor();
  await search("dough");
  expect(await tab.locator("[part=count]").textContent()).toBe(count);
  expect(host.requests.includes("/inkling/widget-translations.js")).toBe(name !== "Search");
});

test("the owner's labels win over a translation", async () => {
  const attributes = 'placeholder="Frag uns" label-nothing="Nix zu {query}, {query}"';
  const { tab, search } = await openWidget(browser, site, { lang: "de", attributes });
  await search("qzx$&");
  expect(await tab.getByRole("combobox", { name: "Frag uns" }).count()).toBe(1);
  expect(await tab.locator("[part=state]").textContent()).toMatch(/^Nix zu qzx\$&, qzx\$& Prüfen Sie/);
});

test("in Arabic it runs from right to left, also where a line starts with a Latin name", async () => {
  const arabic = await keywordSite({
    "apt.html": page("APT هي أداة الحزم", "<p>apt تثبت الحزم من المستودعات وتحدث النظام كله.</p>").replace(
      '"en"',
      '"ar"',
    ),
  });
  const { tab, box, search } = await openWidget(browser, arabic, { lang: "ar" });
  await search("الحزم");
  expect([
    await styleOf(tab, "input", "direction"),
    await styleOf(tab, "[part=excerpt]", "direction"),
  ]).toEqual(["rtl", "rtl"]);
  const [title, field] = [await tab.locator("[part=title]").boundingBox(), await box.boundingBox()];
  expect(title.x).toBeGreaterThan(field.x + field.width / 2);
  expect(await axeFindings(tab)).toEqual([]);
});
