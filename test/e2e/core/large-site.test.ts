import { afterAll, expect, test } from "vitest";
import { seededRandom } from "../../../src/core/util/seeded-random.ts";
import { buildIndex } from "../../../src/node/indexer/bundle/build-index.ts";
import { BuildEmbedder } from "../../../src/node/models/embedder.ts";
import { ModelCache } from "../../../src/node/models/model-cache.ts";
import { DEFAULT_MODELS } from "../../../src/node/models/model-source.ts";
import { CACHE, SILENT } from "../../support/cli.ts";
import { documentsOf, siteOn, sourceOf } from "../../support/memory-site.ts";

const SUBJECTS =
  "bread volcano guitar mortgage football elephant printer winter election surgery sailing chess".split(" ");
const PAGES = 24_000;

const models = new ModelCache(CACHE, SILENT);
const embedder = await BuildEmbedder.open(
  await models.prepare(DEFAULT_MODELS.english, "embedder"),
  models,
  SILENT,
);
afterAll(() => embedder.pool.close());

// Too many to embed, so each page lies somewhere near its subject's real vector.
const centres = await embedder.pool.map(SUBJECTS, (model, subject) => model.embed(subject, "passage"));
const random = seededRandom();
const values = new Int8Array(PAGES * 384);
for (let at = 0; at < values.length; at++)
  values[at] = 300 * centres[Math.floor(at / 384) % SUBJECTS.length][at % 384] + 40 * (random() - 0.5);
embedder.embedChunks = async () => ({ vectors: { values, columns: 384 }, embeddedChunks: 0 });

const pages = Array.from({ length: PAGES }, (_, at) => {
  const subject = SUBJECTS[at % SUBJECTS.length];
  return { id: `${subject} ${at}`, text: subject, metadata: { isRare: at % 5003 === 0 } };
});
const folders = new Map();
const index = (await buildIndex(documentsOf(pages, "en"), "en", embedder)).serialise(1, folders);
const { folder, vectors } = index.segments[0];

async function search(query, options) {
  const source = sourceOf([index], folders);
  const read = [];
  const { site } = await siteOn({ ...source, read: (name) => read.push(name) && source.read(name) });
  const { hits } = await site.search(query, { upTo: "instant", ...options });
  const numbers = read
    .filter((name) => name.startsWith(folder))
    .map((name) => Number(/(\d+)\.bin/.exec(name)[1]));
  return {
    ids: hits.map(({ id }) => id),
    clusters: numbers.filter((number) => number > vectors.clusters).length,
    readsAll: numbers.includes(vectors.head),
  };
}

test("instant reads only the nearest clusters of a large site", async () => {
  const { ids, clusters, readsAll } = await search("bakery loaf");
  expect(ids.map((id) => id.split(" ")[0])).toEqual(Array(10).fill("bread"));
  expect([clusters, readsAll]).toEqual([8, false]);
});

test("and all codes, where a filter leaves too few in them", async () => {
  const { ids, readsAll } = await search("bakery loaf", { filter: { isRare: true } });
  expect([ids[0], readsAll]).toEqual(["bread 0", true]);
});
