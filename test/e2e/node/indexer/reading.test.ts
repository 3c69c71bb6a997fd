import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf, idsOf, inkling, run, search } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";
import { pdfOf } from "../../../support/viewer.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("the PDFs that pages link to are indexed, a section a page, and no others", async () => {
  const fees = await pdfOf(browser, "", "<p>Harbour rules</p>", "<p>Mooring costs ten coins</p>");
  const links = ["fees.pdf#page=1", "broken.pdf", "staff/pay.pdf"].map(
    (href) => `<a href="${href}">Price list</a>`,
  );
  const site = folderOf({
    "a.html": page("Downloads", `<p>Take ${links.join(" or ")}.</p>`),
    "fees.pdf": fees,
    "unlinked.pdf": fees,
    "broken.pdf": "no PDF",
    "staff/pay.pdf": fees,
    "staff/.htaccess": "Require valid-user",
  });
  const summary = await inkling("index", site, "--keyword-only", "--list-dropped");
  expect(summary).toMatch(/broken.pdf: unreadable PDF.*\nDropped staff\/pay.pdf: protected by .htaccess/);
  const results = await search(site, "mooring");
  expect(idsOf(results)).toEqual(["fees.pdf"]);
  expect(results.hits[0]).toMatchObject({
    title: "Price list",
    sections: [{ title: "p. 2", url: "/fees.pdf#page=2" }],
  });
});

test("inspect shows what was read from a site and from a page, and why the rest was not", async () => {
  const post = (
    title,
  ) => `<title>${title} | Acme</title><nav>Shop</nav><h1>${title}</h1><p data-inkling-filter="tag">${title} tag</p>
    <h2 id="m.${title}">m.${title}(x)</h2><p>About ${title}</p><p>Brew ${title}</p><p hidden>Thanks</p><div>Subscribe</div>`;
  const site = folderOf({
    "tea/index.html": post("tea"),
    "mate.html": post("mate"),
    "chai.html": post("chai"),
    "old.html": page("Old", "", '<meta name="robots" content="noindex">'),
  });
  const ofSite = await inkling("inspect", site);
  for (const line of [
    "tea/index.html: tea",
    "old.html: marked noindex",
    "Subscribe (3 pages: recurs on most pages)",
    /Site's name: +Acme/,
  ])
    expect(ofSite).toMatch(line);

  const ofPage = await inkling("inspect", site, "https://example.org/tea/");
  for (const line of [
    /Title: +tea/,
    "tag = tea tag",
    "m.tea(x)  #m.tea",
    "defines m.tea",
    /\(hidden\):\n +Thanks/,
    /navigation.*\n +Shop/,
    /recurs.*\n +Subscribe/,
  ])
    expect(ofPage).toMatch(line);
  expect(JSON.parse(await inkling("inspect", site, "old.html", "--json"))).toMatchObject({
    dropped: "marked noindex",
  });
  expect(await inkling("inspect", site, "mate", "--skip", "h2")).toMatch(/skipped\):\n +m.mate/);
  expect(await run(["inspect", site, "gone.html"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no page gone.html"),
  });
});
