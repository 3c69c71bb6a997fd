/** Screen readers, zoom and motion. The other files here run axe on the states that they reach. */
import { expect, test } from "vitest";
import { page } from "../../../support/sites.ts";
import {
  axeFindings,
  eventually,
  keywordSite,
  openWidget,
  PHONE,
  sharedBrowser,
} from "../../../support/widget.ts";

const browser = await sharedBrowser();
const lanterns = (kind) =>
  page(
    kind,
    `<p>Hang ${kind} lanterns by the door. ${"They glow. ".repeat(20)}</p><p data-inkling-filter="kind">${kind}</p>`,
  );
const site = await keywordSite({
  "a.html": lanterns("Paper"),
  "b.html": lanterns("Glass"),
  "c.html": lanterns("Tin"),
});

test("by keyboard alone, the count, the active result and the empty state are announced, and focus returns", async () => {
  const { tab, box } = await openWidget(browser, site, { attributes: 'mode="dialog"' });
  const { keyboard } = tab;
  for (const key of ["Tab", "Enter"]) await keyboard.press(key);
  const dialog = tab.getByRole("dialog", { name: "Search" });
  const said = () => dialog.getByRole("status").textContent();
  await keyboard.type("lanterns");
  await eventually(said).toBe("lanterns: 3 results.");

  await keyboard.press("ArrowDown");
  const relations = await box.evaluate((input) => ({
    isFocused: input.matches(":focus"),
    expanded: input.ariaExpanded,
    controls: input.ariaControlsElements.map(({ role }) => role),
    active: [input.ariaActiveDescendantElement.role, input.ariaActiveDescendantElement.ariaSelected],
  }));
  expect(relations).toEqual({
    isFocused: true,
    expanded: "true",
    controls: ["listbox"],
    active: ["option", "true"],
  });

  await keyboard.press("Control+a");
  await keyboard.type("qzxwvk");
  await eventually(said).toBe("No results for “qzxwvk”");
  expect([await box.getAttribute("aria-expanded"), await box.getAttribute("aria-activedescendant")]).toEqual([
    "false",
    null,
  ]);
  await keyboard.press("Escape");
  expect(await tab.getByRole("button", { name: "Search" }).evaluate((it) => it.matches(":focus"))).toBe(true);
});

test.each([
  ["inline", undefined],
  ["inline", PHONE],
  ["dialog", undefined],
  ["page", undefined],
])("axe finds nothing in %s mode at %o, from rest to no results", async (mode, viewport) => {
  const { tab, box, hold, search, atStage } = await openWidget(browser, site, {
    attributes: `mode="${mode}"`,
    viewport,
  });
  const findings = {};
  findings.rest = await axeFindings(tab);
  const release = hold(/\.bin$/);
  await tab.locator("inkling-search").click();
  await tab.locator("[part=panel]").waitFor({ state: "attached" });
  findings.blank = await axeFindings(tab);
  await box.fill("lanterns");
  await tab.getByText("Searching…").waitFor();
  findings.searching = await axeFindings(tab);
  release();
  await atStage("keyword");
  await box.press("ArrowDown");
  findings.results = await axeFindings(tab);
  await search("qzxwvk");
  findings.nothing = await axeFindings(tab);
  expect(findings).toEqual({ rest: [], blank: [], searching: [], results: [], nothing: [] });
});

test.each(["inline", "dialog"])(
  "zoomed in threefold, %s mode shows a whole result and nothing runs off the side",
  async (mode) => {
    // A window of 1280 by 720.
    const viewport = { width: 426, height: 240 };
    const { tab, box, search } = await openWidget(browser, site, { attributes: `mode="${mode}"`, viewport });
    await tab.keyboard.press("/");
    await search("lanterns");
    for (let step = 0; step < 3; step++) {
      await box.press("ArrowDown");
      const [row, list] = [
        await tab.getByRole("option", { selected: true }).boundingBox(),
        await tab.getByRole("listbox").boundingBox(),
      ];
      expect(row.y).toBeGreaterThanOrEqual(list.y - 1);
      expect(row.y + row.height).toBeLessThanOrEqual(Math.min(list.y + list.height + 1, viewport.height));
      expect(row.x + row.width).toBeLessThanOrEqual(viewport.width);
    }
  },
);

test("the dialog moves as it opens only for those who have not asked for less motion", async () => {
  const { tab } = await openWidget(browser, site, { attributes: 'mode="dialog"' });
  await tab.keyboard.press("/");
  const animation = () =>
    tab.getByRole("dialog").evaluate((dialog) => getComputedStyle(dialog).animationName);
  expect(await animation()).not.toBe("none");
  await tab.emulateMedia({ reducedMotion: "reduce" });
  expect(await animation()).toBe("none");
});
