import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InklingError } from "../../../../src/core/errors.ts";
import { Dictionary } from "../../../../src/core/format/dictionary.ts";
import { parseManifest } from "../../../../src/core/format/manifest.ts";
import { openSiteFolder } from "../../../../src/node/open-site.ts";
import { contentsOf, folderOf, idsOf, inkling, manifestOf, run, search } from "../../../support/cli.ts";
import { anyBytes, damaged, holds } from "../../../support/property.ts";
import { HELP_PAGES, page } from "../../../support/sites.ts";

const storedText = (site) =>
  Object.entries(contentsOf(join(site, "inkling")))
    .filter(([path]) => /\.(bin|json)$/.test(path))
    .map(([path, bytes]) => (path.endsWith(".bin") ? gunzipSync : String)(Buffer.from(bytes, "base64")))
    .join();

describe("limits", () => {
  test("a giant token is not stored as a term, and its neighbours are found", async () => {
    const token = "a1".repeat(6000);
    const site = folderOf({ "a.html": page("A", `${token} lanterns`) });
    await inkling("index", site, "--keyword-only", "--language", "fi");
    expect(idsOf(await search(site, "lanterns"))).toEqual(["a.html"]);
    const [{ folder, terms }] = manifestOf(site).indexes[0].segments;
    const read = async (number) => gunzipSync(readFileSync(join(site, `inkling/${folder}/${number}.bin`)));
    const keys = (await new Dictionary(terms, read).startingWith("")).map(([key]) => key);
    expect(keys).toContainEqual(expect.stringContaining("lantern"));
    expect(keys.filter((key) => key.includes(token.slice(0, 100)))).toEqual([]);
  });
});

describe("the bundle's folder", () => {
  const index = (site, ...options) => run(["index", site, "--keyword-only", "--language", "fi", ...options]);

  test("a file that is only named like a blob is kept", async () => {
    const theirs = "inkling/data/0123456789abcdef/0.bin";
    const site = folderOf({ "a.html": page("A", "text"), [theirs]: "mine" });
    expect((await index(site)).code).toBe(0);
    expect(readFileSync(join(site, theirs), "utf8")).toBe("mine");
  });

  test("nothing is written through a link inside it", async () => {
    const [site, outside] = [folderOf({ "a.html": page("A", "text"), "inkling/notes.txt": "" }), folderOf()];
    symlinkSync(outside, join(site, "inkling/data"));
    expect((await index(site)).stderr).toMatch(/data is a symbolic link/);
    expect(contentsOf(outside)).toEqual({});
  });

  test("a manifest that names files elsewhere does not get them published", async () => {
    const asset = { folder: "../private", parts: 1, bytes: 1 };
    const models = { embedder: { card: asset, weights: asset, graphs: { wasm: asset } } };
    const site = folderOf({
      "a.html": page("A", "text"),
      "inkling/inkling.json": JSON.stringify({ inkling: 1, indexes: [], models }),
    });
    const parent = folderOf({ "private/0.bin": "secret" });
    expect((await index(site, "--cache", join(parent, "cache"))).code).toBe(0);
    expect(Object.keys(contentsOf(site)).join()).not.toContain("private");
  });

  test("what is left out is nowhere in it: not as text, term, spelling, link, breadcrumb or detail", async () => {
    const secret = page(
      "Zeppelin",
      '<p data-inkling-filter="tag" data-inkling-meta="note">zeppelin <a href="/a.html">zeppelin</a>',
    );
    const hidden = (
      attribute,
    ) => `<div ${attribute}><h2 id="zeppelin">zeppelin</h2><a href="/guide/b.html">zeppelin</a>
      <img src="zeppelin.png" alt="zeppelin" data-inkling-index-attrs="alt"><ol class="breadcrumb"><li><a href="/">zeppelin</a></ol>
      <p data-inkling-filter="tag" data-inkling-sort="rank" data-inkling-meta="title">zeppelin</p></div>`;
    const site = folderOf({
      "a.html": page(
        "A",
        `lanterns ${hidden('data-inkling-ignore="all"')}${hidden('class="private"')}<!-- zeppelin -->`,
      ),
      "guide/index.html": secret.replace("<title>", '<meta name="robots" content="noindex"><title>'),
      "guide/b.html": page(
        "B",
        "oil<script>zeppelin</script><template>zeppelin</template>",
        '<link rel="up" href="../zeppelin.html">',
      ),
      "zeppelin.html": secret,
      ".zeppelin/c.html": secret,
    });
    await index(site, "--skip", ".private", "--exclude", "zeppelin.html");
    expect(storedText(site)).toContain("lanterns");
    expect(storedText(site)).not.toMatch(/zeppel/i);
  });
});

describe("on arbitrary bytes", () => {
  test("a manifest is read or refused by name, and a search over a damaged one or a damaged blob ends", async () => {
    const site = folderOf(HELP_PAGES);
    await inkling("index", site, "--keyword-only", "--language", "fi");
    const manifest = join(site, "inkling/inkling.json");
    const parsings = new Set();
    holds(
      fc.property(fc.oneof(anyBytes, damaged(readFileSync(manifest))), (bytes) => {
        try {
          const { indexes } = parseManifest(Buffer.from(bytes).toString(), "the file");
          parsings.add("read");
          return Array.isArray(indexes);
        } catch (error) {
          parsings.add("refused");
          return error instanceof InklingError && error.message.includes("the file");
        }
      }),
    );
    expect([...parsings].sort()).toEqual(["read", "refused"]);

    const [[folder, [count]]] = Object.entries(manifestOf(site).folders);
    const blobs = Array.from({ length: count }, (_, at) => join(site, `inkling/${folder}/${at}.bin`));
    const damage = fc.oneof(
      fc.tuple(fc.constant(manifest), damaged(readFileSync(manifest))),
      ...blobs.map((path) =>
        fc.tuple(
          fc.constant(path),
          damaged(gunzipSync(readFileSync(path))).map((bytes) => gzipSync(bytes)),
        ),
      ),
    );
    const outcomes = new Set();
    await holds(
      fc.asyncProperty(damage, async ([path, bytes]) => {
        const whole = readFileSync(path);
        writeFileSync(path, bytes);
        const hits = await openSiteFolder(site)
          .then((opened) => opened.search('"nightly job" pasword err').finally(() => opened.close()))
          .then(
            ({ hits }) => hits,
            () => undefined,
          );
        writeFileSync(path, whole);
        outcomes.add(hits ? hits[0]?.id : "failed");
      }),
    );
    expect([...outcomes]).toEqual(expect.arrayContaining(["guide/index.html", "failed"]));
  });
});
