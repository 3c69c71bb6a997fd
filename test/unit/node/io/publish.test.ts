import fs, { readdirSync, readFileSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { constants } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { getOrAdd } from "../../../../src/core/util/maps.ts";
import { replaceFile } from "../../../../src/node/io/files.ts";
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

/** Has a function of `node:fs` fail with the code that `codeFor` gives, where it gives one. */
function failing(module, name, codeFor) {
  const real = module[name];
  const spy = vi.spyOn(module, name).mockImplementation((...args) => {
    const code = codeFor(...args);
    if (!code) return real(...args);
    const error = Object.assign(new Error(code), { code, errno: -constants.errno[code] });
    if (module === fs) throw error;
    return Promise.reject(error);
  });
  syncBuiltinESMExports();
  const restore = () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
  onTestFinished(restore);
  return restore;
}

const wholeBuild = (name) => [...[0, 1, 2].map((at) => `data/${name}/${at}`), "entry"];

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
  expect(Object.keys(contentsOf(folder))).toEqual(wholeBuild(name));
});

test("a disk that fills up at any file is named, and the folder is as it was", async () => {
  const folder = folderOf();
  await build(folder, "a");
  const listing = () => [contentsOf(folder), readdirSync(folder, { recursive: true })];
  const before = listing();
  for (const [room, path] of wholeBuild("b").entries()) {
    let written = 0;
    const restore = failing(fs, "writeFileSync", () => written++ >= room && "ENOSPC");
    await expect(build(folder, "b")).rejects.toThrow(
      `${join(folder, path)} could not be written: no space left on device (ENOSPC).`,
    );
    restore();
    expect(listing()).toEqual(before);
  }
});

test("one that is held up until it loses its lock fails, and spoils nothing of the one that took over", async () => {
  const folder = folderOf();
  let other: Promise<unknown> | undefined;
  const heldUp = async () => {
    if (!other) rmSync(join(folder, ".inkling-lock"), { recursive: true });
    other ??= build(folder, "b");
    await other;
    return Buffer.from("ours");
  };
  await expect(build(folder, "a", heldUp)).rejects.toThrow(/Another build took over/);
  expect(Object.keys(contentsOf(folder))).toEqual(wholeBuild("b"));
});

test("a file that a crash left as zeros is replaced", async () => {
  const folder = folderOf({ entry: Buffer.alloc(6) });
  await build(folder, "a");
  expect(readFileSync(join(folder, "entry"), "utf8")).toBe("ours a");
});

test("files that Windows finds in use for a moment are moved and removed once they are free", async () => {
  const folder = folderOf();
  await build(folder, "a");
  const refusals = new Map();
  const whileScanned = (path) => getOrAdd(refusals, path, () => ["EPERM", "EBUSY", "EACCES"]).pop();
  for (const name of ["rename", "rm"]) failing(fs.promises, name, whileScanned);
  await build(folder, "b");
  await replaceFile(join(folder, "entry"), Buffer.from("new"));
  expect(Object.keys(contentsOf(folder))).toEqual(wholeBuild("b"));
  expect([readFileSync(join(folder, "entry"), "utf8"), refusals.size]).toEqual(["new", 8]);
});

test("a subfolder may be on another disk", async () => {
  const folder = folderOf();
  const isOnOther = (path) => path.startsWith(join(folder, "data"));
  failing(fs.promises, "rename", (from, to) => isOnOther(from) !== isOnOther(to) && "EXDEV");
  await build(folder, "a");
  expect(Object.keys(contentsOf(folder))).toEqual(wholeBuild("a"));
});

test("builds in one process may replace one file at once", async () => {
  const file = join(folderOf(), "shared");
  const versions = ["a".repeat(100_000), "b"];
  await Promise.all(versions.map((text) => replaceFile(file, Buffer.from(text))));
  expect(versions).toContain(readFileSync(file, "utf8"));
});
