import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { renderMarkdown } from "../../src/core/documents/markdown/render.ts";
import { program } from "../../src/node/cli/program.ts";
import { blockOf, commands, PAGES, tokensOf } from "../support/docs.ts";
import { documentOf } from "../support/marked-sites.ts";

describe("commands", () => {
  test("the manual shows each of them", () => {
    expect(new Set(commands.map(([, [name]]) => name))).toEqual(
      new Set(program().commands.map((command) => command.name())),
    );
  });

  test.each(commands)("%s is understood", (_, args) => {
    const inkling = program();
    const called = [];
    for (const command of inkling.commands)
      command.exitOverride().action(() => void called.push(command.name()));
    inkling.exitOverride().parse(args, { from: "user" });
    expect(called).toEqual([args[0]]);
  });

  test("every flag is in the manual", () => {
    const manual = PAGES.map((path) => readFileSync(path, "utf8")).join();
    const flags = program().commands.flatMap(({ options }) => options.map(({ long }) => long));
    expect(flags).toContain("--keyword-only");
    expect(flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(manual))).toEqual([]);
  });
});

test("the marked page gives what its attributes say", () => {
  expect(documentOf(blockOf("docs/indexing.md", "html"))).toMatchObject({
    title: "Oil lamps",
    details: { author: "Ann", image: "img/lamp.png" },
    metadata: { section: ["Guides"], author: ["Ann"], date: "2027-05-01" },
  });
});

test("a recipe is shown as it is tried", () => {
  const shown = [
    ...readFileSync("docs/generators.md", "utf8").matchAll(/\(\.\.\/(recipes\/\S+)\):\n\n```\w+\n(.*?)```/gs),
  ];
  expect(shown.length).toBeGreaterThan(6);
  for (const [, path, text] of shown) expect(text, path).toBe(readFileSync(path, "utf8"));
});

test("every link leads to a file, and to a heading of it", () => {
  const isBroken = (from, href) => {
    const [file, anchor] = href.split("#");
    const path = file ? join(dirname(from), file) : from;
    if (!existsSync(path)) return true;
    return !!anchor && !renderMarkdown(readFileSync(path, "utf8")).html.includes(` id="${anchor}">`);
  };
  const links = PAGES.flatMap((path) =>
    [...tokensOf(path, "link_open"), ...tokensOf(path, "image")].map(({ attrs }) => [path, attrs[0][1]]),
  ).filter(([, href]) => !/^\w+:/.test(href));
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(([path, href]) => isBroken(path, href))).toEqual([]);
});
