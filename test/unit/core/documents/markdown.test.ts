import fc from "fast-check";
import { expect, test } from "vitest";
import { tracedChunks } from "../../../../src/core/documents/read-text.ts";
import { readMarkup } from "../../../../src/core/files/markup.ts";
import { anyBytes, holds, soupOf } from "../../../support/property.ts";

const markdownText = (text) =>
  tracedChunks({ id: "a", text, format: "markdown" })
    .map((chunk) => chunk.text)
    .join(" ");

test("a Markdown table may have spaces at the ends of its lines", () => {
  expect(markdownText("| a | b |  \n|---|:-:|  \n| c | d |  \n")).toBe("a b\nc d");
});

// Each of these takes the parser minutes if it is read in one piece.
test.each([
  ["", "[]("],
  ["", "a* "],
  ["", " "],
  ['[a]: b "', "a\n"],
])("Markdown of %j and half a megabyte of %j is read", (start, unit) => {
  const text = `${start}first${unit.repeat(500_000 / unit.length)} last`;
  expect(markdownText(text)).toMatch(/first.*last$/s);
});

test("a long paragraph is cut between lines, so that its links stay links", () => {
  expect(markdownText("[shown](hidden) *word*\n".repeat(1000))).toMatch(/^(shown|word|\s)+$/);
  expect(markdownText(`${"*".repeat(30_000)}word${"*".repeat(30_000)}`)).toContain("word");
});

test("any bytes are read as Markdown, or said not to be text", () => {
  const pieces = [
    "---\n",
    "a: ",
    "\n",
    "\r",
    "# ",
    "> ",
    "- ",
    "    ",
    "```",
    "`",
    "*",
    "_",
    "~~",
    "[",
    "![",
    "](",
    ")",
    "]: ",
    "<",
    "<div>",
    "|a|\n|-| \n",
    "&#",
    "\\",
    "word",
  ];
  const outcomes = new Set();
  holds(
    fc.property(fc.oneof(anyBytes, soupOf(pieces), soupOf(pieces)), (bytes) => {
      expect(() => markdownText(Buffer.from(bytes).toString())).not.toThrow();
      const read = () => readMarkup("a.md", bytes).title;
      if (bytes.includes(0)) expect(read).toThrow(/not text/);
      else expect(read()).toMatch(/./s);
      outcomes.add(bytes.includes(0) ? "refused" : "read");
    }),
    400,
  );
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
});
