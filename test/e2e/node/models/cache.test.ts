import { readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fingerprint } from "../../../../src/node/io/files.ts";
import { DEFAULT_MODELS } from "../../../../src/node/models/model-source.ts";
import {
  coldCache,
  fileOf,
  folderOf,
  idsOf,
  inkling,
  manifestOf,
  run,
  search,
} from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
const digestOf = (folder) =>
  filesIn(folder)
    .map((path) => `${path.slice(folder.length)} ${fingerprint([readFileSync(path)])}`)
    .sort();

function alter(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
}

const site = folderOf({ "a.html": page("Lampe", "Docht und Petroleum"), "b.html": page("Brot", "Hefe") });
const [cache, bundle] = [coldCache(), join(site, "inkling")];
/** Outside English the model's vocabulary is not embedded, which keeps a build with an empty cache short. */
const QUICK = ["--language", "de", "--embedder", DEFAULT_MODELS.english];
const index = (...options) => inkling("index", site, ...QUICK, "--cache", cache, ...options);

const twin = folderOf();
await Promise.all([index(), index("--output", twin)]);
const whole = digestOf(twin);
const { embedder } = manifestOf(site).indexes[0].meaning;

test("two builds that fill one cache at once give the same bundle, and leave nothing to do", async () => {
  expect(digestOf(bundle)).toEqual(whole);
  expect(await index()).toContain("Embedded 0 new chunks");
});

test("a build mends a cache and a bundle that are both damaged", async () => {
  for (const root of [cache, bundle]) {
    truncateSync(join(root, embedder.weights.folder, "0.bin"), 1000);
    alter(join(root, embedder.rows.folder, "100.bin"));
    truncateSync(join(root, manifestOf(site).runtimes.wasm.folder, "1.bin"));
  }
  for (const path of ["notices", "vectors"].flatMap((name) => filesIn(join(cache, name)))) alter(path);
  for (const path of filesIn(join(bundle, "data"))) truncateSync(path, 1);
  for (const name of ["inkling.json", "widget.js"]) truncateSync(join(bundle, name), 5);
  await index();
  expect(digestOf(bundle)).toEqual(whole);
});

test("a viewer's damaged files are written again", async () => {
  const out = folderOf();
  const write = () => inkling("viewer", site, "--out", out, "--keyword-only");
  await write();
  const sound = digestOf(out);
  for (const folder of ["app", "bundles", "documents"]) alter(filesIn(join(out, folder))[0]);
  await write();
  expect(digestOf(out)).toEqual(sound);
});

test("a cache that cannot be written is named, and the bundle is the same", async () => {
  const [output, blocked] = [
    folderOf(),
    folderOf({ converted: "", models: "", notices: "", vectors: "" }, coldCache()),
  ];
  const { code, stderr } = await run(["index", site, ...QUICK, "--cache", blocked, "--output", output]);
  expect([code, stderr.match(/.* could not be written/g)]).toEqual([0, [expect.stringContaining(blocked)]]);
  expect(digestOf(output)).toEqual(whole);
});

test("models for collections are kept from the cache or the bundle, whichever is sound", async () => {
  const other = folderOf({ "a.html": page("A", "text") });
  const output = join(other, "inkling");
  await inkling("models", output, ...QUICK, "--cache", cache);
  const indexWords = () => run(["index", other, "--keyword-only", "--cache", cache]);
  const [cached, published] = [cache, output].map((root) => join(root, embedder.card.folder, "0.bin"));
  const sound = readFileSync(published);
  for (const path of [cached, published]) {
    alter(path);
    expect((await indexWords()).code).toBe(0);
    expect([cached, published].map((each) => readFileSync(each).equals(sound))).toEqual([true, true]);
  }
  for (const path of [cached, published]) alter(path);
  expect((await indexWords()).stderr).toMatch(/is damaged, and the cache has no copy.*"inkling models"/);
});

test("a build that is killed as it writes leaves the last one whole, and the next clears up", async () => {
  const words = folderOf({ "a.html": page("A", "walnut") });
  const output = join(words, "inkling");
  await inkling("index", words, "--keyword-only");
  const diesMidway = `
    const fs = require("node:fs/promises");
    const { rename } = fs;
    let count = 0;
    fs.rename = (from, to) =>
      from.includes(".inkling-draft") && ++count > 100 ? process.kill(process.pid, "SIGKILL") : rename(from, to);`;
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(fileOf("dies.cjs", diesMidway))}` };
  const { code } = await run(["index", site, ...QUICK, "--cache", cache, "--output", output], { env });
  expect(code).toBe("SIGKILL");
  expect(idsOf(await search(words, "walnut"))).toEqual(["a.html"]);

  // Spares the wait for its lock to go stale.
  utimesSync(join(output, ".inkling-lock"), 0, 0);
  await index("--output", output);
  expect(digestOf(output)).toEqual(whole);
  expect(readdirSync(output).filter((name) => name.startsWith("."))).toEqual([]);
});

test("two builds of one folder at once leave one of them whole", async () => {
  const nuts = ["walnut", "pecan"].map((nut) => folderOf({ "a.html": page("A", nut) }));
  const raced = folderOf();
  const build = (each, output) =>
    inkling("index", each, "--keyword-only", "--output", output).then(() => output);
  await Promise.all(nuts.map((each) => build(each, raced)));
  const alone = await Promise.all(nuts.map((each) => build(each, folderOf())));
  expect(alone.map(digestOf)).toContainEqual(digestOf(raced));
});
