/** Chromium stands in for Safari 16.4, Firefox 115 and Chrome 110, without what any of the three lacks. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { page } from "../../../support/sites.ts";
import {
  axeFindings,
  eventually,
  keywordSite,
  openWidget,
  PHONE,
  SCRIPT,
  sharedBrowser,
} from "../../../support/widget.ts";

const browser = await sharedBrowser();
const site = await keywordSite({
  "paper.html": page("Paper", `${"<br>".repeat(90)}<p>Fold lanterns from tissue.</p>`, SCRIPT),
  "glass.html": page("Glass", '<p>Blown lanterns last.</p><p data-inkling-filter="colour">Green</p>'),
});

const LACKING = `
  for (const name of Object.keys(Element.prototype)) if (/^(aria|role)/.test(name)) delete Element.prototype[name];
  delete HTMLElement.prototype.showPopover;
  delete CSS.highlights;`;

/** What CSS and HTML have cannot be deleted, so the scripts ask for it by names that no browser knows. */
const files = {
  ...Object.fromEntries(
    readdirSync(`${site}/inkling`)
      .filter((name) => name.startsWith("widget"))
      .map((name) => [
        `/inkling/${name}`,
        LACKING +
          readFileSync(`${site}/inkling/${name}`, "utf8").replace(
            /popover|color-mix|light-dark|(?<=:)(has|dir)(?=\()/g,
            "no-$&",
          ),
      ]),
  ),
  "/host.css": `body { color: #eee; background: #111 } main { backdrop-filter: blur(2px); margin: 30px }`,
};
const open = (more) =>
  openWidget(browser, site, { files, before: '<link rel="stylesheet" href="/host.css">', ...more });
const boxOf = (tab, part) => tab.locator(`[part~=${part}]`).boundingBox();

test("a drop-down opens under its box, is dark, speaks, closes, and leads to a marked word", async () => {
  const { tab, box, search, problems } = await open();
  await search("lanterns");
  const [field, panel] = [await boxOf(tab, "field"), await boxOf(tab, "panel")];
  expect([panel.x - field.x, panel.y - field.y - field.height].map(Math.round)).toEqual([0, 8]);
  const styleOf = (part, name) =>
    tab
      .locator(`[part=${part}]`)
      .first()
      .evaluate((it, name) => getComputedStyle(it)[name], name);
  expect([await styleOf("panel", "colorScheme"), await styleOf("field", "borderTopStyle")]).toEqual([
    "dark",
    "solid",
  ]);
  expect(await styleOf("mark", "backgroundColor")).not.toBe("rgba(0, 0, 0, 0)");
  expect([await box.getAttribute("aria-expanded"), await axeFindings(tab)]).toEqual(["true", []]);

  await box.press("Escape");
  expect(await tab.locator("[part=panel]").isVisible()).toBe(false);
  await search("tissue");
  await box.press("Enter");
  await tab.waitForURL(/paper/);
  await eventually(() => tab.evaluate(() => [getSelection().toString(), scrollY > 500])).toEqual([
    "tissue",
    true,
  ]);
  expect(problems).toEqual([]);
});

test("on a phone, the box fills the screen", async () => {
  const { tab, search } = await open({ viewport: PHONE });
  await search("lanterns");
  const frame = Object.values(await boxOf(tab, "frame")).map((length) => Math.round(length) + 0);
  expect(frame).toEqual([0, 0, PHONE.width, PHONE.height]);
});

test("a wide results page has its menus in a column", async () => {
  const { tab, atStage } = await open({ attributes: 'mode="page"', path: "find.html?q=lanterns" });
  await atStage("keyword");
  const [menus, list] = [await boxOf(tab, "refinements"), await boxOf(tab, "list")];
  expect(menus.x + menus.width).toBeLessThan(list.x);
});
