import { expect, test } from "vitest";
import { Addresses } from "../../../../src/core/documents/addresses.ts";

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

test("links of a site that was built for a sub-path find their files", () => {
  const files = new Addresses(["index.html", "guide/index.html", "img/a.png"]);
  const pathOf = (href) => files.target(href, { id: "guide/index.html" })?.path;
  expect(
    ["/manual/guide/", "/v1/manual/img/a.png", "/manual/", "/manual/gone.html", "x/img/a.png"].map(pathOf),
  ).toEqual(["guide/index.html", "img/a.png", "index.html", undefined, undefined]);
});
