import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { publish } from "../../../../src/node/io/publish.ts";
import { contentsOf, folderOf } from "../../../support/cli.ts";

/** A build is a folder of data and an entry that names it. Ours are the files that start with "ours". */
function build(folder, name, make = async () => Buffer.from("ours")) {
  return publish(folder, () => ({
    steps: [
      new Map([0, 1, 2].map((at) => [`data/${name}/${at}`, make])),
      new Map([["entry", () => Buffer.from(`ours ${name}`)]]),
    ],
    isOwn: (_, content) => String(content).startsWith("ours"),
    leftovers: () => Object.keys(contentsOf(folder)),
  }));
}

test("a build replaces the one before, and leaves others' files", async () => {
  const folder = folderOf({ "data/mine": "mine" });
  await build(folder, "a");
  await build(folder, "b");
  expect(readdirSync(folder, { recursive: true }).sort().join(" ")).toBe(
    "data data/b data/b/0 data/b/1 data/b/2 data/mine entry",
  );
});

test("someone else's file in the way stops it before anything is written", async () => {
  const folder = folderOf({ entry: "mine" });
  await expect(build(folder, "a")).rejects.toThrow("entry is not a file that Inkling wrote");
  expect(readdirSync(folder)).toEqual(["entry"]);
});

test("one that fails leaves the last whole, and the folder free", async () => {
  const folder = folderOf();
  await build(folder, "a");
  const before = contentsOf(folder);
  await expect(build(folder, "b", () => Promise.reject(new Error("full")))).rejects.toThrow("full");
  expect([contentsOf(folder), readdirSync(folder)]).toEqual([before, ["data", "entry"]]);
});

test("builds that race leave one whole build", async () => {
  const folder = folderOf();
  const slowly = () => {
    let count = 0;
    return () => sleep(20 * count++, Buffer.from("ours"));
  };
  await Promise.all([build(folder, "a", slowly()), build(folder, "b")]);
  const name = readFileSync(join(folder, "entry"), "utf8").at(-1);
  expect(Object.keys(contentsOf(folder))).toEqual([...[0, 1, 2].map((at) => `data/${name}/${at}`), "entry"]);
});
