import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as pagefind from "pagefind";
import { expect, onTestFinished, test } from "vitest";
import { folderOf, inkling } from "../../../support/cli.ts";
import { allText, documentOf } from "../../../support/marked-sites.ts";

test("a marked page gives the filters, details and words that Pagefind itself gives", async () => {
  const content = `<html lang="en"><head><meta content="Ann" data-pagefind-meta="by[content]">
    <meta data-pagefind-default-meta="image:site.png"><meta data-pagefind-default-meta="year:2027"></head><body>
    <nav><b data-pagefind-filter="part">Shop</b></nav><p>outside</p><article data-pagefind-body><h1>Lamps</h1>
    <div data-pagefind-ignore><img src="lamp.png" alt="A lamp"><p data-pagefind-filter="tag">hidden</p></div>
    <div data-pagefind-ignore="all"><p data-pagefind-filter="tag">gone</p></div>
    <p lang="en" data-pagefind-filter="tag, tongue[lang], list: a, b">oil <i data-pagefind-ignore>x</i>wick</p>
    <p data-pagefind-meta="note">first</p><p data-pagefind-meta="note">second</p><footer>foot</footer>
    <img src="b.png" title="brass" data-pagefind-index-attrs="title"></article></body></html>`;
  onTestFinished(() => pagefind.close());
  const { index } = await pagefind.createIndex();
  await index.addHTMLFile({ sourcePath: "page.html", content });
  const { files } = await index.getFiles();
  const fragment = String(gunzipSync(files.find(({ path }) => path.endsWith("pf_fragment")).content));
  const theirs = JSON.parse(fragment.slice(fragment.indexOf("{")));

  const ours = documentOf(content);
  expect(ours.metadata).toEqual(theirs.filters);
  expect({ title: ours.title, ...ours.details }).toEqual(theirs.meta);
  expect(`${ours.title} ${allText(ours)}`.match(/\w+/g)).toEqual(theirs.content.match(/\w+/g));
});

test("ignored content is in no file of the bundle", async () => {
  const site = folderOf({
    "a.html": `<h1>Lamps<span data-inkling-ignore> zeppelin</span></h1><p data-inkling-meta="note">lanterns
      <a data-inkling-ignore href="b.html">zeppelin</a><a href="b.html">oil<i data-pagefind-ignore>zeppelin</i></a></p>
      <ol class="breadcrumb" data-inkling-ignore><li><a href="b.html">zeppelin</a></ol>`,
    "b.html": "<h1>Oil</h1>",
  });
  await inkling("index", site, "--keyword-only", "--language", "fi");
  const data = join(site, "inkling/data");
  const stored = readdirSync(data, { recursive: true })
    .filter((name) => name.endsWith(".bin"))
    .map((name) => gunzipSync(readFileSync(join(data, name))))
    .join();
  expect([stored.includes("lanterns"), stored.includes("zeppel")]).toEqual([true, false]);
});
