import { expect, test } from "vitest";
import { zip } from "../../../src/browser/files/zip.ts";
import { addFiles } from "../../../src/ui/shared/add-files.ts";

const named = (path, content) => ({ path, bytes: 1, read: async () => new Blob([content]) });
const filesOf = (files) => Object.entries(files).map(([path, content]) => named(path, content));
const zipOf = (files) => zip(filesOf(files));

/** Adds files to those that are stored, and gives what is stored then. Without an answer, no question may come. */
async function add(before, files, answer, { refuses = [] } = {}) {
  const stored = new Map(Object.entries(before));
  const store = {
    paths: async () => [...stored.keys()],
    holds: async ({ path, file }) => stored.get(path) === (await file.text()),
    async put({ path, file }) {
      if (refuses.includes(path)) throw new DOMException("Full", "QuotaExceededError");
      stored.set(path, await file.text());
    },
    delete: async (paths) => paths.map((path) => stored.delete(path)),
  };
  const questions = [];
  const ask = async (clashes) => {
    expect(Object.fromEntries(stored)).toEqual(before);
    questions.push(clashes);
    return answer;
  };
  const result = await addFiles(store, Array.isArray(files) ? files : filesOf(files), {
    ask,
    onProgress() {},
  });
  expect(questions).toHaveLength(answer ? 1 : 0);
  return { ...result, clashes: questions[0], after: Object.fromEntries(stored) };
}

test.each([
  ["replace", { "a.md": "new", "b.md": "new" }],
  ["keep-both", { "a.md": "old", "a (2).md": "new", "b.md": "old", "b (2).md": "new" }],
  ["skip", { "a.md": "old", "b.md": "old" }],
])("files of the same names get one question, and %s settles only those", async (answer, expected) => {
  const before = { "a.md": "old", "b.md": "old", "same.md": "same" };
  const files = { "a.md": "new", "b.md": "new", "c.md": "other", "same.md": "same" };
  const { after, clashes, unchanged } = await add(before, files, answer);
  expect(after).toEqual({ ...expected, "c.md": "other", "same.md": "same" });
  expect([clashes.map(({ name }) => name), unchanged]).toEqual([["a.md", "b.md"], ["same.md"]]);
});

const OLD = { "v1.0/a.md": "old", "v1.0/gone.md": "old", "v1.0/gone.png": "old", "v1.0.1/a.md": "other" };

test.each([
  ["replace", { "v1.0/a.md": "new", "v1.0.1/a.md": "other" }],
  ["keep-both", { ...OLD, "v1.0 (2)/a.md": "new" }],
  ["skip", OLD],
])("%s takes a newer folder or archive as a whole", async (answer, expected) => {
  for (const files of [{ "v1.0/a.md": "new" }, { "v1.0.ZIP": await zipOf({ "a.md": "new" }) }]) {
    const { after, clashes } = await add(OLD, files, answer);
    expect(after).toEqual(expected);
    expect(clashes).toEqual([
      { name: "v1.0", changed: ["v1.0/a.md"], removed: ["v1.0/gone.md", "v1.0/gone.png"] },
    ]);
  }
});

test("no question comes for a folder that has only grown, or for a file that was already kept beside another", async () => {
  expect((await add({ "d/a.md": "a" }, { "d/a.md": "a", "d/b.md": "b" })).added).toEqual(["d/b.md"]);
  const both = { "a.md": "one", "a (2).md": "two" };
  expect(await add(both, { "a.md": "two" })).toMatchObject({ added: [], unchanged: ["a (2).md"] });
});

test("a new name is one that nothing has, whether stored or given", async () => {
  const before = { "a.md": "1", "a (2).md": "2" };
  const { after } = await add(before, { "a.md": "4", "a (3).md": "3" }, "keep-both");
  expect(after).toEqual({ ...before, "a (3).md": "3", "a (4).md": "4" });
});

test("two of one name that come together are both kept", async () => {
  const files = [
    named("a.md", "1"),
    named("a.md", "2"),
    named("d/b.md", "3"),
    named("d.zip", await zipOf({ "b.md": "4" })),
  ];
  expect((await add({}, files)).after).toEqual({
    "a.md": "1",
    "a (2).md": "2",
    "d/b.md": "3",
    "d (2)/b.md": "4",
  });
});

test("keeping both leaves a document with the images that came beside it", async () => {
  const before = { "a.md": "old", "img/a.png": "old" };
  const { after } = await add(before, { "a.md": "new", "img/a.png": "new" }, "keep-both");
  expect(after).toEqual({ ...before, "Copy (2)/a.md": "new", "Copy (2)/img/a.png": "new" });
});

test("what cannot be read takes the place of nothing", async () => {
  const before = { "d/a.md": "old", "d/b.md": "old", "d/inner/c.md": "old" };
  expect((await add(before, { "d.zip": "PK" })).after).toEqual(before);
  expect(await add({}, { "d.zip": "PK", "d/a.md": "new" })).toMatchObject({ added: ["d/a.md"], renamed: [] });
  const { after, failures } = await add(
    before,
    { "d/a.md": "new", "d/b.md": "", "d/inner.zip": "PK" },
    "replace",
  );
  expect(after).toEqual({ ...before, "d/a.md": "new" });
  expect(failures.map(({ path }) => path)).toEqual(["d/b.md", "d/inner.zip"]);
});

test("an earlier folder stays if none of the newer could be stored", async () => {
  const before = { "d/a.md": "old" };
  const { after, failures } = await add(before, { "d/b.md": "new" }, "replace", { refuses: ["d/b.md"] });
  expect(after).toEqual(before);
  expect(failures).toEqual([
    { path: "d/b.md", cause: "There is not enough room in this browser's storage." },
  ]);
});

test("images without a document are refused, and not stored", async () => {
  for (const files of [{ "a.png": "new" }, { "b.png": "new", "empty.md": "" }]) {
    const { after, failures } = await add({ "a.png": "old" }, files);
    expect([after, failures.at(-1).cause]).toEqual([{ "a.png": "old" }, "An image has no text to search."]);
  }
});
