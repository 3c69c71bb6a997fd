import fc from "fast-check";
import { expect, test } from "vitest";
import { Addresses, urlOf } from "../../../../src/core/documents/addresses.ts";
import { anyText, holds } from "../../../support/property.ts";

test("a link finds its page however generators write it, and no scheme that runs code", () => {
  const paths = ["index.html", "guide/index.html", "guide/a b.md", "api/README.md", "100%.html"];
  const resolve = (href) => new Addresses(paths).target(href, { id: "guide/a b.md" });
  const targets = {
    "./": 1,
    "/guide": 1,
    "a%20b.html": 2,
    "a b/": 2,
    "../api/": 3,
    "../../..": 0,
    "/100%.html": 4,
  };
  for (const [href, at] of Object.entries(targets)) expect(resolve(href)?.path, href).toBe(paths[at]);
  expect(resolve("#caf%C3%A9")).toEqual({ path: "guide/a b.md", anchor: "café" });
  expect(resolve("//example.com/a")).toEqual({ url: "https://example.com/a" });
  for (const href of ["javascript:alert(1)", " JAVA\nSCRIPT:1", "data:text/html,x", "gone.html", "http://"])
    expect(resolve(href), href).toBeUndefined();
});

test("where a file and a folder share a name, a link's own form decides", () => {
  const pageOf = (href, ...paths) => new Addresses(paths).page(href);
  expect(pageOf("guide.html", "guide/README.md", "guide.md")).toBe("guide.md");
  expect(pageOf("guide.md", "guide/index.html", "guide.html")).toBe("guide.html");
  expect(pageOf("guide/", "guide.html", "guide/README.md")).toBe("guide/README.md");
});

test("links of a site that was built for a sub-path find their files", () => {
  const files = new Addresses(["index.html", "guide/index.html", "img/a.png"]);
  const pathOf = (href) => files.target(href, { id: "guide/index.html" })?.path;
  expect(
    ["/manual/guide/", "/v1/manual/img/a.png", "/manual/", "/manual/gone.html", "x/img/a.png"].map(pathOf),
  ).toEqual(["guide/index.html", "img/a.png", "index.html", undefined, undefined]);
});

test("in each link style, and under any base, a page's address leads back to it", () => {
  const step = fc.string({ unit: fc.constantFrom(..."ab é%#?:&+検"), minLength: 1 });
  const path = fc.tuple(
    fc.array(step, { minLength: 1, maxLength: 3 }),
    fc.constantFrom(".html", "/index.html", ".htm"),
  );
  const style = fc.constantFrom("slash", "bare", "file");
  holds(
    fc.property(
      path,
      style,
      fc.constantFrom("/", "https://acme.example/proj/v2/"),
      ([steps, ending], style, base) => {
        const id = steps.join("/") + ending;
        expect(new Addresses([id, "index.html"]).page(base + urlOf(id, style))).toBe(id);
      },
    ),
  );
});

test("an image never leaves the site but for the web, whatever is written", () => {
  const start = fc.constantFrom(
    "",
    "/",
    "//",
    "\\\\",
    "/.//",
    "../../",
    "./javascript:",
    " JaVa\tscript:",
    "http:",
    "%2f%2f",
  );
  let onSite = 0;
  holds(
    fc.property(start, anyText, (start, rest) => {
      const address = new Addresses([]).image(start + rest, { id: "guide/a.html" });
      if (address === undefined || /^https?:\/\//.test(address)) return;
      onSite++;
      expect(new URL(address, "https://host.example/proj/").href).toMatch(/^https:\/\/host\.example\/proj\//);
    }),
    1000,
  );
  expect(onSite).toBeGreaterThan(100);
});
