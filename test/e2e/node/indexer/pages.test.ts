import { describe, expect, onTestFinished, test } from "vitest";
import { openSiteFolder } from "../../../../src/node/open-site.ts";
import { folderOf, idsOf, inkling, search } from "../../../support/cli.ts";
import { manual, page } from "../../../support/sites.ts";

test("a search shows a page's versions once, and filters, sorts and weighs by its marks", async () => {
  const lamp = (name, price, text) =>
    page(name, `<p data-inkling-filter="fuel:oil" data-inkling-sort="price:${price}">${text}</p>`);
  const folder = folderOf({
    ...manual("v1/"),
    ...manual("v2/"),
    "shop/index.html": page("Shop", ""),
    "shop/a.html": lamp("Brass", 10, "A lantern with a wick."),
    "shop/b.html": lamp("Glass", 9, 'A <b data-inkling-weight="5">lantern</b> with a wick.'),
    "shop/c.html": page("Torch", '<p>A lantern with a bulb.</p><p data-inkling-meta="maker:Zeppelin">'),
  });
  await inkling("index", folder, "--keyword-only");
  const site = await openSiteFolder(folder);
  onTestFinished(() => site.close());
  const find = (query, options) => site.search(query, { upTo: "keyword", ...options });

  expect([site.versions, site.filters, site.sorts]).toEqual([["v2", "v1"], ["fuel"], ["price"]]);
  expect((await find("usage")).hits).toHaveLength(1);
  expect(idsOf(await find("usage", { filter: { version: "v2" } }))).toEqual(["v2/usage.html"]);
  expect(idsOf(await find("lantern"))[0]).toBe("shop/b.html");
  const dearest = await find("lantern", {
    filter: { fuel: "oil" },
    sort: { by: "price", order: "descending" },
  });
  expect(idsOf(dearest)).toEqual(["shop/a.html", "shop/b.html"]);
  expect((await find("zeppelin")).hits).toMatchObject([
    { breadcrumbs: ["Shop"], details: { maker: "Zeppelin" } },
  ]);
});

describe("link styles", () => {
  test.each([
    ["slash", ["/", "/guide/", "/guide/oil.html"]],
    ["bare", ["/", "/guide", "/guide/oil"]],
    ["file", ["/index.html", "/guide/index.html", "/guide/oil.html"]],
  ])("%s gives %j", async (style, urls) => {
    const paths = ["index.html", "guide/index.html", "guide/oil.html"];
    const site = folderOf(Object.fromEntries(paths.map((path) => [path, page(path, "lanterns")])));
    await inkling("index", site, "--keyword-only", "--link-style", style);
    expect((await search(site, "lanterns")).hits.map(({ url }) => url).sort()).toEqual(urls.sort());
  });
});

describe("faults reported against other tools", () => {
  const indexed = async (files) => {
    const site = folderOf(files);
    await inkling("index", site, "--keyword-only");
    return (query) => search(site, query);
  };

  test("neighbouring elements are separate words in the index and the excerpt", async () => {
    const find = await indexed({
      "a.html":
        "<dl><dt>Timeout</dt><dd>Seconds to wait</dd></dl><table><tr><th>Name</th><th>Default</th></tr></table><b>un</b>safe",
    });
    for (const word of ["Seconds", "Default", "unsafe"]) {
      const [{ excerpt, marks }] = (await find(word)).hits;
      expect(excerpt.replace(/\s/g, " ")).toBe("Timeout Seconds to wait Name Default unsafe");
      expect(marks.map((mark) => excerpt.slice(...mark))).toEqual([word]);
    }
  });

  test("permalink marks and screen-reader text are no part of a section's title", async () => {
    const marks = [
      '<a class="headerlink" href="#s">¶</a>',
      '<a href="#s">#</a>',
      '<a href="#s">§</a>',
      '<a href="#s"><span class="sr-only">Section titled Setup</span></a>',
      '<a href="#s"><span aria-hidden="true">#</span><span class="visually-hidden">Permalink</span></a>',
    ];
    const find = await indexed(
      Object.fromEntries(
        marks.map((mark, at) => [`${at}.html`, `<h2 id="s">Setup${mark}</h2><p>install it</p>`]),
      ),
    );
    expect((await find("install")).hits.map(({ sections }) => sections[0].title)).toEqual(
      marks.map(() => "Setup"),
    );
  });

  test("boilerplate is not content, an article's header is, and a redirect never appears", async () => {
    const nav = "<nav><h1>Join us</h1>Pricing</nav>";
    const find = await indexed({
      "a.html": `${nav}<article><header><h1>Backups</h1></header></article>`,
      "b.html": `<meta http-equiv="refresh" content="0; url=a.html">${nav}<p>Backups have moved.`,
      "c.html": `${nav}<p>Our pricing is simple.`,
    });
    expect((await find("backups")).hits).toMatchObject([{ id: "a.html", title: "Backups" }]);
    expect(idsOf(await find("pricing"))).toEqual(["c.html"]);
  });

  test("a hit links to its section's id, and a page without headings is found", async () => {
    const find = await indexed({
      "a.html": '<section id="s"><h2>Setup</h2><p>install it</p></section>',
      "b.html": "<title>Lamps</title><p>lanterns</p>",
    });
    expect((await find("install")).hits[0].sections[0].url).toBe("/a.html#s");
    expect((await find("lanterns")).hits).toMatchObject([{ id: "b.html", title: "Lamps" }]);
  });
});
