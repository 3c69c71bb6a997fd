/** What a visitor downloads. Times are the benchmark's business. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS, openSiteIn, searchIn, visit } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { NPM_SITE } from "../../../support/sites.ts";

const browser = await launchChromium(NO_OTHER_HOSTS);
afterAll(() => browser.close());

function kilobytesOf(paths) {
  const sizes = paths.map((path) => {
    const bytes = readFileSync(join(NPM_SITE, path));
    return (path.endsWith(".bin") ? bytes : gzipSync(bytes)).length;
  });
  return sizes.reduce((sum, size) => sum + size, 0) / 1000;
}

test("a first query on npm's manual keeps within each stage's budget, in kB", async () => {
  const { tab, host } = await visit(browser, NPM_SITE);
  await openSiteIn(tab);
  for (const [upTo, budget] of Object.entries({ keyword: 83, instant: 130, model: 13_500 })) {
    expect((await searchIn(tab, "remove unused packages", { upTo })).stage).toBe(upTo);
    expect(kilobytesOf(host.requests), upTo).toBeLessThan(budget);
  }
  const announced = await tab.evaluate("site.downloadBytes()");
  expect(announced).toBeGreaterThan(1000 * kilobytesOf(host.requests));
  expect(announced).toBeLessThan(30_500_000);
});

test("so does typing it letter by letter", async () => {
  const { tab, host } = await visit(browser, NPM_SITE);
  await openSiteIn(tab);
  const query = "remove unused packages";
  for (let end = 1; end <= query.length; end++) await searchIn(tab, query.slice(0, end), { upTo: "keyword" });
  expect(kilobytesOf(host.requests)).toBeLessThan(220);
});
