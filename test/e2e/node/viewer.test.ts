import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { CACHE, CLI, contentsOf, folderOf, inkling, run } from "../../support/cli.ts";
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
  const links = [
    "video.mp4",
    ".env",
    "alias.txt",
    "away.md",
    "../private.md",
    "drafts/plan.md",
    "soon.md",
    "staff/pay.txt",
  ];
  const source = folderOf({
    "index.html": page(
      "Home",
      `<i style="display:none">SECRET <img src="keys.json"></i><img src="a b.svg">${links.map((href) => `<a href="${href}">it</a>`).join("")}`,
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
    "soon.md": "---\ndraft: true\n---\nSECRET draft",
    "staff/.htaccess": "Require valid-user",
    "staff/pay.txt": "SECRET protected",
    "robots.txt": "User-agent: *\nDisallow: /old/",
    "old/index.html": page("SECRET", "disallowed"),
  });
  symlinkSync(".env", join(source, "alias.txt"));
  symlinkSync(join(outside, "private.md"), join(source, "away.md"));
  const out = join(source, "viewer");

  for (const _ of ["first", "again, over its own output"]) {
    const { code, stdout, stderr } = await viewer(out, source, "--exclude", "drafts");
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /excluded: 1; disallowed by robots.txt: 1; draft: 1.*\nLeft out hidden text on 1 page/,
    );
    expect(stderr).toContain("broken.pdf is not searched. It is not a readable PDF");
    expect([...filesOf(out).keys()].sort()).toEqual([
      "a b.svg",
      "broken.pdf",
      "index.html",
      "notes.md",
      "video.mp4",
    ]);
  }
  const published = everythingIn(out);
  expect([published.includes("Plain words"), published.includes("SECRET")]).toEqual([true, false]);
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
  expect(existsSync(join(out, folder))).toBe(true);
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

test.for(["SIGINT", "SIGTERM"])("%s ends a run, and leaves no scratch folder", async (signal) => {
  const [temporary, out] = [folderOf(), folderOf()];
  const source = folderOf({ "a.md": "# Nuts\n\nwalnut" });
  const child = spawn(process.execPath, [CLI, "viewer", source, "--out", out, "--keyword-only"], {
    env: { ...process.env, INKLING_CACHE: CACHE, TMPDIR: temporary, TEMP: temporary },
  });
  // Its first note is of reading the set.
  await once(child.stderr, "data");
  expect(readdirSync(temporary)).toHaveLength(1);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(readdirSync(temporary)).toEqual([]);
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
