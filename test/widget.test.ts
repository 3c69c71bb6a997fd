import { afterAll, expect, test } from "vitest";
import { STAGES } from "../src/search/results.ts";
import { NO_OTHER_HOSTS, visit } from "./support/browser.ts";
import { launchChromium } from "./support/chromium.ts";
import { HELP_SITE } from "./support/sites.ts";

/** The flag gives a software adapter, which only `device="webgpu"` accepts. */
const browser = await launchChromium(NO_OTHER_HOSTS, "--enable-unsafe-webgpu");
afterAll(() => browser.close());

const atStage = (tab, stage) => tab.locator(`inkling-search[data-stage=${stage}]`).waitFor();
const isModelFile = (path) => /\/models\/|(wasm|webgpu)-worker/.test(path);

test.each([
  ["wasm", "on.html"],
  ["webgpu", "gpu.html"],
])(
  "on %s, a typed question passes through every stage and its first hit leads to its section",
  async (device, path) => {
    const { tab, host, url, problems } = await visit(browser, HELP_SITE, path);
    await tab.evaluate(() => {
      window.shown = [];
      addEventListener("inkling-results", ({ detail, target }) =>
        window.shown.push({ ...detail, rows: target.shadowRoot.querySelectorAll("[role=option]").length }),
      );
    });
    const question = "how do I get back a file that I removed?";
    await tab.getByRole("combobox").pressSequentially(question, { delay: 10 });
    await tab.evaluate((question) => {
      const isDone = () =>
        window.shown.some(
          ({ query, stage, shortfall }) => query === question && (stage === "rerank" || shortfall),
        );
      return new Promise((resolve) =>
        isDone() ? resolve() : addEventListener("inkling-results", () => isDone() && resolve()),
      );
    }, question);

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

    await tab.getByRole("option").first().click();
    await tab.waitForURL(`${url}guide/#restore`);
    await tab.waitForFunction(
      () => Math.abs(document.querySelector(":target")?.getBoundingClientRect().top) < 5,
    );
    expect(problems).toEqual([]);
  },
);

test("nothing is fetched before focus, and no model before the visitor asks; the answer is remembered", async () => {
  const { tab, host } = await visit(browser, HELP_SITE, "ask.html");
  expect(host.requests).toEqual(["/ask.html", "/inkling/widget.js"]);
  await tab.getByRole("combobox").fill("forgot login");
  await atStage(tab, "instant");
  expect(host.requests.filter(isModelFile)).toEqual([]);

  await tab.getByRole("switch", { name: /Smarter search.*\d\d MB/ }).check();
  await atStage(tab, "rerank");
  await tab.reload();
  host.requests.length = 0;
  await tab.getByRole("combobox").fill("forgot login");
  await atStage(tab, "rerank");
  expect(host.requests.filter((path) => path.endsWith(".bin"))).toEqual([]);

  await tab.getByRole("switch").uncheck();
  await atStage(tab, "instant");
});

test("the arrow keys choose a hit, Escape clears and Enter follows", async () => {
  const { tab, url } = await visit(browser, HELP_SITE, "ask.html");
  const box = tab.getByRole("combobox");
  await box.fill("bread");
  await atStage(tab, "instant");
  await box.press("Escape");
  expect([await box.inputValue(), await tab.getByRole("option").count()]).toEqual(["", 0]);

  await box.fill("ERR_4021");
  await atStage(tab, "instant");
  for (const key of ["ArrowDown", "ArrowDown"]) await box.press(key);
  expect(await box.getAttribute("aria-activedescendant")).toBe(
    await tab.getByRole("option", { selected: true }).getAttribute("id"),
  );
  await box.press("Enter");
  await tab.waitForURL(`${url}errors/4012.html`);
});

test("markup in a page or a query is shown as text", async () => {
  const { tab } = await visit(browser, HELP_SITE, "ask.html");
  await tab.getByRole("combobox").fill('<img src=x onerror="window.hit=1"> avatra');
  await atStage(tab, "instant");
  expect(await tab.getByRole("option").first().innerText()).toContain(
    '<img src=x onerror="window.hit=1"> shows an avatar.',
  );
  expect(await tab.getByRole("status").innerText()).toContain(
    'for “<img src=x onerror="window.hit=1"> avatar”',
  );
  expect([await tab.locator("img").count(), await tab.evaluate(() => window.hit)]).toEqual([0, undefined]);
});

test("a missing index is explained, and the next keystroke tries again", async () => {
  const { tab, host } = await visit(browser, HELP_SITE, "ask.html");
  host.intercept = (path, response) => path.endsWith("inkling.json") && response.writeHead(404).end();
  await tab.getByRole("combobox").fill("bread");
  await tab.getByText(/Search is not available. There is no index at/).waitFor();
  host.intercept = () => false;
  await tab.getByRole("combobox").fill("yeast");
  expect(await tab.getByRole("option").first().innerText()).toContain("Bread needs yeast");
});
