import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "../../../../src/core/format/manifest.ts";
import { AssetStore } from "../../../../src/node/models/asset-store.ts";
import { CacheFolder } from "../../../../src/node/models/cache-folder.ts";
import { VectorCache } from "../../../../src/node/models/vector-cache.ts";
import { contentsOf, fileOf, folderOf, SILENT } from "../../../support/cli.ts";
import { damaged, holds } from "../../../support/property.ts";

/** Takes a record, an asset and some vectors from the cache, and makes those that it lacks. */
async function build(path, reporter = SILENT) {
  const cache = new CacheFolder(path, reporter);
  const made = [];

  let record = await cache.read("converted/a.json");
  if (!record) {
    record = Buffer.from('{"unrelated":0.05}');
    made.push("record");
    await cache.write("converted/a.json", record);
  }

  const assets = new AssetStore(cache);
  const asset = await assets.add(Buffer.from("the first part, the second one, and a third"), 16);

  const log = new VectorCache(cache, "model", 2);
  const vectors = new Map();
  log.scan(
    () => true,
    (key, vector) => vectors.set(key, [...vector]),
  );
  const keys = [1, 2, 3].map(VectorCache.keyOf);
  for (const [at, key] of keys.entries()) {
    if (vectors.has(key)) continue;
    made.push("vector");
    vectors.set(key, [at, 7]);
    log.put(key, Int8Array.of(at, 7));
  }
  const parts = partsOf(asset).map((name) => assets.packed(name));
  return { made, result: [String(record), asset, parts, keys.map((key) => vectors.get(key))] };
}

test("whatever happens to a cache's files, a build gets the same from it and leaves it whole", async () => {
  const original = folderOf();
  const { result } = await build(original);
  const files = Object.entries(contentsOf(original)).map(([name, text]) => [
    name,
    Buffer.from(text, "base64"),
  ]);
  const damage = fc
    .constantFrom(...files)
    .chain(([name, bytes]) =>
      fc.tuple(
        fc.constant(name),
        fc.oneof(
          { arbitrary: damaged(bytes), weight: 2 },
          fc.constantFrom(
            "missing",
            Buffer.alloc(0),
            Buffer.alloc(bytes.length),
            Buffer.concat([bytes, bytes]),
          ),
          fc.constantFrom(...files.map(([, other]) => other)),
        ),
      ),
    );
  await holds(
    fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 3 }), async (damages) => {
      const cache = folderOf(
        Object.fromEntries([...new Map([...files, ...damages])].filter(([, bytes]) => bytes !== "missing")),
      );
      expect((await build(cache)).result).toEqual(result);
      expect(await build(cache)).toEqual({ made: [], result });
      expect(await new AssetStore(new CacheFolder(cache, SILENT)).load(result[1])).toBe(true);
    }),
    60,
  );
});

test("an entry that is moved to another's name, checksum and all, is not taken for it", async () => {
  const cache = new CacheFolder(folderOf(), SILENT);
  await cache.write("a", Buffer.from("text"));
  for (const ending of ["", ".sum"])
    renameSync(join(cache.path, `a${ending}`), join(cache.path, `b${ending}`));
  expect(await cache.read("b")).toBeUndefined();
});

test("a cache that cannot be written, or read, costs a build one note", async () => {
  const blocked = folderOf();
  const { result } = await build(blocked);
  for (const name of Object.keys(contentsOf(blocked))) {
    rmSync(join(blocked, name));
    mkdirSync(join(blocked, name));
  }
  for (const path of [blocked, fileOf("cache", "no folder")]) {
    const notes = [];
    expect((await build(path, { note: (note) => notes.push(note) })).result).toEqual(result);
    expect(notes).toEqual([
      expect.stringContaining(`${join(path, "converted/a.json")} could not be written`),
    ]);
  }
});
