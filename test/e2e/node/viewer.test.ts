import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getDocumentProxy } from "unpdf";
import { expect, test } from "vitest";
import { resolveLink } from "../../../src/core/files/links.ts";
import { readMarkup } from "../../../src/core/files/markup.ts";
import { readPdf } from "../../../src/core/files/pdf-text.ts";
import { contentsOf, folderOf, inkling, run } from "../../support/cli.ts";
import { page } from "../../support/sites.ts";

const viewer = (out, ...args) => run(["viewer", ...args, "--out", out, "--keyword-only"]);
const unpacked = (out, path) => gunzipSync(readFileSync(join(out, path)));
const setsOf = (out) => JSON.parse(readFileSync(join(out, "viewer.json"), "utf8")).sets;
const filesOf = (out) => new Map(JSON.parse(unpacked(out, setsOf(out)[0].contents)));
const everythingIn = (out) =>
  readdirSync(out, { recursive: true })
    .filter((path) => path.endsWith(".bin") && !path.startsWith("app"))
    .map((path) => unpacked(out, path))
    .join();

test("only the pages and what they refer to are published, in files that no host refuses", async () => {
  const outside = folderOf({ "private.md": "SECRET outside" });
  const video = randomBytes(27_000_000);
  const links = ["video.mp4", ".env", "alias.txt", "away.md", "../private.md", "drafts/plan.md"];
  const source = folderOf({
    "index.html": page(
      "Home",
      `<img src="a b.svg">${links.map((href) => `<a href="${href}">it</a>`).join("")}`,
    ),
    "a b.svg": "<svg/>",
    "video.mp4": video,
    "broken.pdf": "no PDF at all",
    "unlisted.html": page("SECRET", "marked noindex", '<meta name="robots" content="noindex">'),
    "notes.md": "---\n# SECRET remark\n\ntitle: Notes\n---\nPlain words. <!-- SECRET comment -->",
    "keys.json": "SECRET unreferenced",
    ".env": "SECRET dot-file",
    ".git/notes.html": page("SECRET", "in a dot-folder"),
    "node_modules/x/index.html": page("SECRET", "of a dependency"),
    "drafts/plan.md": "SECRET excluded",
  });
  symlinkSync(".env", join(source, "alias.txt"));
  symlinkSync(join(outside, "private.md"), join(source, "away.md"));
  const out = join(source, "viewer");

  for (const _ of ["first", "again, over its own output"]) {
    const { code, stderr } = await viewer(out, source, "--exclude", "drafts/**");
    expect(code).toBe(0);
    expect(stderr).toContain("broken.pdf is not searched. It is not a readable PDF");
    expect([...filesOf(out).keys()].sort()).toEqual([
      "a b.svg",
      "broken.pdf",
      "index.html",
      "notes.md",
      "video.mp4",
    ]);
  }
  expect(everythingIn(out).includes("SECRET")).toBe(false);
  const parts = filesOf(out)
    .get("video.mp4")
    .parts.map((hash) => unpacked(out, `documents/${hash}.bin`));
  expect(Buffer.concat(parts).equals(video)).toBe(true);
  const sizes = readdirSync(out, { recursive: true }).map((path) => statSync(join(out, path)).size);
  expect(Math.max(...sizes)).toBeLessThan(25 * 2 ** 20);
});

test("a new build removes its own leftovers and nothing else, and one that fails changes nothing", async () => {
  const source = folderOf({ "a.md": "# Nuts\n\nwalnut" });
  const others = { CNAME: "docs.example", "documents/0123456789abcdef.bin": "mine", "app/notes.txt": "mine" };
  const out = folderOf(others);
  await inkling("viewer", source, "--out", out, "--keyword-only");
  const [{ folder }] = setsOf(out);
  await inkling("viewer", folderOf({ "a.md": "# Nuts\n\npecan" }, source), "--out", out, "--keyword-only");
  expect(existsSync(join(out, folder))).toBe(false);
  for (const [path, content] of Object.entries(others))
    expect(readFileSync(join(out, path), "utf8")).toBe(content);

  folderOf({ "a.md": "# Nuts\n\nalmond" }, source);
  const before = contentsOf(folderOf({ "index.html": "my own page" }, out));
  expect((await viewer(out, source, "--max-files", "10")).stderr).toMatch(
    /would have \d+ files.*--max-files/,
  );
  expect((await viewer(out, source)).stderr).toMatch(/index.html is not a file that Inkling wrote/);
  expect(contentsOf(out)).toEqual(before);
});

test("faulty arguments are named", async () => {
  const source = folderOf({ "git/html/a.md": "text", "v2/git/a.md": "text", "empty/a.css": "" });
  const cases = [
    [folderOf(), [join(source, "git/html"), join(source, "v2/git")], /Two sets are named "git"/],
    [folderOf(), [join(source, "empty")], /has no HTML, Markdown or PDF/],
    [folderOf(), [join(source, "missing")], /is not a folder/],
    [source, [join(source, "git")], /which Inkling writes to/],
    [folderOf({ "index.html": "a site" }), [source], /index.html is not a file that Inkling wrote/],
  ];
  for (const [out, folders, message] of cases)
    expect(await viewer(out, ...folders)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

test("a link finds its page however generators write it, and no scheme that runs code", () => {
  const paths = ["index.html", "guide/index.html", "guide/a b.md", "api/README.md", "100%.html"];
  const resolve = (href) => resolveLink("guide/a b.md", href, (path) => paths.includes(path));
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

test("Markdown reads the same however an editor saved it", () => {
  const text = '---\ntitle: "Café"\n---\n\n## Crème brûlée\n';
  const savings = [
    Buffer.from(text),
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
    Buffer.from(text.replaceAll('"', " ")),
    Buffer.from(text.replaceAll("---", "+++").replace(":", " =")),
  ];
  for (const bytes of savings) {
    expect(readMarkup("a.md", bytes)).toMatchObject({
      title: "Café",
      html: expect.stringContaining('<h1>Café</h1><h2 id="crème-brûlée">Crème brûlée</h2>'),
    });
  }
});

test("Markdown that overflows its parser is refused with the cause", () => {
  expect(() => readMarkup("a.md", Buffer.from(">".repeat(60_000)))).toThrow("Its Markdown nests too deep.");
});

test("a PDF's sections are named by the numbers printed on its pages", async () => {
  const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/PageLabels<</Nums[0<</S/r/St 4>>]>>>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 36>> stream
BT /F 12 Tf 20 100 Td (Preface) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;
  const { html } = await readPdf("a.pdf", getDocumentProxy(new TextEncoder().encode(pdf), { verbosity: 0 }));
  expect(html).toContain('<h2 id="page=1">p. iv</h2><p>Preface</p>');
});

test("links of a site that was built for a sub-path find their files", () => {
  const has = (path) => ["index.html", "guide/index.html", "img/a.png"].includes(path);
  const pathOf = (href) => resolveLink("guide/index.html", href, has)?.path;
  expect(
    ["/manual/guide/", "/v1/manual/img/a.png", "/manual/", "/manual/gone.html", "x/img/a.png"].map(pathOf),
  ).toEqual(["guide/index.html", "img/a.png", "index.html", undefined, undefined]);
});
