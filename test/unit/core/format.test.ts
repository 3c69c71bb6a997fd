import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BlobList, unpack } from "../../../src/core/format/blobs.ts";
import { Dictionary, writeDictionary } from "../../../src/core/format/dictionary.ts";
import { parseManifest } from "../../../src/core/format/manifest.ts";
import { decodeTerm, encodeTerm } from "../../../src/core/keyword/term.ts";
import { openSiteFolder } from "../../../src/node/open-site.ts";
import { siteOf } from "../../support/memory-site.ts";
import { anyBytes, anyText, damaged, holds } from "../../support/property.ts";

test("a sharded dictionary answers as a Map does, from one shard a key", async () => {
  const key = fc.oneof(
    fc.string({ unit: fc.constantFrom("a", "b", "\n", "é", "😀"), maxLength: 4 }),
    anyText,
  );
  await holds(
    fc.asyncProperty(
      fc.array(fc.tuple(key, fc.uint8Array()), { size: "medium" }),
      key,
      async (pairs, probe) => {
        const entries = new Map(pairs);
        const list = new BlobList();
        list.add([new Uint8Array()]);
        let reads = 0;
        const dictionary = new Dictionary(writeDictionary(entries, list, 20), async (number) => {
          reads++;
          return list.blobs[number];
        });
        expect(await dictionary.get(probe)).toEqual(entries.get(probe));
        expect(reads).toBe(1);
        for (const [key, value] of entries) expect(await dictionary.get(key)).toEqual(value);
        expect(new Map(await dictionary.startingWith(probe))).toEqual(
          new Map([...entries].filter(([key]) => key.startsWith(probe))),
        );
      },
    ),
  );
});

test("a term comes back as it was written", () => {
  const pairs = fc.uniqueArray(fc.tuple(fc.nat(2 ** 30), fc.integer({ min: 1, max: 255 })), {
    selector: ([chunk]) => chunk,
  });
  holds(
    fc.property(pairs, (pairs) => {
      pairs.sort((a, b) => a[0] - b[0]);
      const postings = { chunks: pairs.map(([chunk]) => chunk), weights: pairs.map(([, weight]) => weight) };
      const term = {
        ...postings,
        spellings: [3, 126],
        positions: pairs.flatMap(([, weight]) => [2 * weight, 0]),
      };
      const { casing, docFreq, ...lists } = decodeTerm(encodeTerm({ ...term, casing: 2, docFreq: 500 }));
      expect([casing, docFreq]).toEqual([2, 500]);
      expect(
        Object.fromEntries(Object.entries(lists).map(([name, numbers]) => [name, [...numbers]])),
      ).toEqual(term);
    }),
  );
});

test("a blob that is cut short, altered or a web page is called corrupt", async () => {
  const packed = gzipSync("lanterns ".repeat(50));
  expect(Buffer.from(await unpack(packed, "a")).toString()).toBe("lanterns ".repeat(50));
  for (const bad of [
    packed.subarray(0, -3),
    packed.map((byte, at) => (at === 14 ? ~byte : byte)),
    Buffer.from("<html>"),
  ]) {
    await expect(unpack(bad, "a")).rejects.toMatchObject({ code: "blob-corrupt" });
  }
});

test("any blob unpacks to what was packed, or is called corrupt", async () => {
  const content = "lanterns and oil ".repeat(9);
  const outcomes = new Set();
  await holds(
    fc.asyncProperty(fc.oneof(anyBytes, damaged(gzipSync(content))), async (bytes) => {
      const outcome = await unpack(bytes, "blob").then(
        (read) => Buffer.from(read).toString(),
        ({ code }) => code,
      );
      expect([content, "blob-corrupt"]).toContain(outcome);
      outcomes.add(outcome);
    }),
  );
  expect(outcomes.size).toBe(2);
});

test("a dictionary gives no more than its shard holds, or fails", async () => {
  const list = new BlobList();
  const info = writeDictionary(
    new Map(["lamp", "lantern", "oil"].map((key) => [key, Buffer.from(key)])),
    list,
  );
  const outcomes = new Set();
  await holds(
    fc.asyncProperty(fc.oneof(anyBytes, damaged(list.blobs[0])), async (bytes) => {
      const entries = await new Dictionary(info, async () => bytes).startingWith("l").catch(() => undefined);
      outcomes.add(entries?.length ?? "failed");
      for (const [, value] of entries ?? []) expect(Buffer.from(bytes).includes(value)).toBe(true);
    }),
  );
  expect([...outcomes]).toEqual(expect.arrayContaining([2, "failed"]));
});

test("a manifest of a newer format, or something else in its place, is refused by name", () => {
  expect(() => parseManifest('{"inkling":2}', "here")).toThrow(/here has format 2.*Update Inkling/);
  for (const text of ["<html>", "null", "{}", '{"inkling":1}']) {
    expect(() => parseManifest(text, "here")).toThrow("here is not an Inkling manifest");
  }
});

test("a bundle stored in format 1 opens and answers", async () => {
  const site = await openSiteFolder("test/stored/format-1");
  const { hits, stage } = await site.search("restore archive", { upTo: "keyword" });
  expect(stage).toBe("keyword");
  expect(hits[0]).toMatchObject({
    id: "guide/index.html",
    title: "Backups",
    sections: [{ url: "/guide/#restore" }],
  });
  expect((await site.search("ERR_4021")).hits[0].id).toBe("errors/4021.html");
  expect((await site.search("pasword")).mendedQuery).toBe("password");
});

test("long metadata is stored once for a page's text, and comes with each of its hits", async () => {
  const tags = Array.from({ length: 5000 }, (_, at) => `tag${at}`);
  const sections = Array.from({ length: 100 }, (_, at) => ({ headings: [], anchor: "", text: `word${at}x` }));
  const { search, source } = await siteOf([{ sections, metadata: { tags } }]);
  expect((await search("word99x")).hits[0].metadata).toEqual({ tags });
  const [{ folder, text }] = source.manifest.indexes[0].segments;
  const blobs = await Promise.all(
    Array.from({ length: 13 }, (_, at) => source.read(`${folder}/${text.first + at}.bin`)),
  );
  expect(blobs.filter((blob) => Buffer.from(blob).includes("tag4999"))).toHaveLength(1);
});
