import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { frontMatterOf } from "../../../../src/core/documents/markdown/front-matter.ts";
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

/** As a collection reads it, and as it reads what the viewer shows of it. */
const READINGS = {
  "a collection": (text) => tracedChunks({ id: "a", text, format: "markdown" }),
  "a file": (text) => {
    const { title, html } = readMarkup("a.md", Buffer.from(text));
    return tracedChunks({ id: "a", title, text: html, format: "html" });
  },
};

describe.each(Object.entries(READINGS))("in %s", (_, read) => {
  const shown = (text) =>
    read(text)
      .flatMap(({ headings, text }) => [...headings, text])
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
  const TAGS =
    "title script style textarea iframe select button template noscript svg dialog plaintext nav pre b your-name";

  test.each(TAGS.split(" "))("a bare <%s> in prose is text, and so is all after it", (name) => {
    for (const prose of [
      `Set the <${name}> of each page.`,
      `<${name}> opens it.`,
      `It ends with </${name}> here.`,
    ]) {
      const after = `\n\n## Next\n\nlater *text*\n\n\`\`\`html\n<${name}></${name}>\n\`\`\``;
      expect(shown(prose + after)).toBe(`${prose} Next later text <${name}></${name}>`);
    }
  });

  test.each([
    ["Put <title>My page</title> in it.", "Put <title>My page</title> in it."],
    ["A List<String> of <div class='hidden'> tags", "A List<String> of <div class='hidden'> tags"],
    ["<!-- opens a comment\n\nlater", "<!-- opens a comment later"],
    ["<?php starts it\n\nlater", "<?php starts it later"],
    ["Read grid[row][cell] and [known][ref].\n\n[ref]: <a b.md>", "Read grid[row][cell] and known."],
    ["Saffron[^1] sells.\n\n[^1]: By weight.\n[^2]: Uncited", "Saffron sells. By weight. Uncited"],
    ["> [!WARNING]\n> Hot.", "WARNING Hot."],
    [
      "Press <kbd>Q</kbd><br>now <!-- remark -->\n\n<style>\np { color: red }\n</style>\n\n<p align=center>\nend",
      "Press Q now end",
    ],
    ["<details>\n<summary>More</summary>\n\n*Inside*\n\n</details>", "More Inside"],
    ["<button>Save</button> stores it.", "Save stores it."],
    ["---\n\nPlain words\n\n---\nmore", "Plain words more"],
    ["検索\n機能 and\nmore", "検索機能 and more"],
  ])("%j shows %j", (text, expected) => {
    expect(shown(text)).toBe(expected);
  });

  test.each([
    "---\n# a remark\ntitle: Set-up 1.10\nsecret: x\n---",
    '---\ntitle: "Set-up 1.10" # shown in nav\n...',
    "---\ntitle: >-\n  Set-up\n  1.10\ntags:\n- secret\n---",
    "\ufeff---\r\ntitle: 'Set-up 1.10'\r\nsecret: a: b\r\n---\r",
    '+++\ntitle = "Set-up 1.10"\n[extra]\ntitle = "secret"\n+++',
  ])("the front matter %j gives the title, and no text", (matter) => {
    for (const [body, text] of [
      ["Body", "Body"],
      ["# Set-up 1.10\nBody", "Body"],
      ["# Other\nBody", "Other Body"],
    ]) {
      expect(read(`${matter}\n${body}`)[0].page.title).toBe("Set-up 1.10");
      expect(shown(`${matter}\n${body}`)).toBe(text);
    }
  });
});

test.each([
  ["---\ndraft: true\n---", true],
  ["---\ntitle: A: b\nDraft: 'yes' # for now\n---", true],
  ["+++\ndraft = true\ndate = tomorrow\n+++", true],
  ["---\npublished: false\n---", true],
  ["---\ndraft: false\nseries:\n  draft: true\n---", false],
  ["Text\n\n---\ndraft: true\n---", false],
])("%j is a draft: %j", (text, isDraft) => {
  expect(frontMatterOf(text).isDraft).toBe(isDraft);
});

test("footnotes, alerts and tasks become markup", () => {
  const { html } = readMarkup("a.md", Buffer.from("> [!TIP]\n> Oil[^a]\n\n- [x] done\n\n[^a]: Olive"));
  for (const part of ['class="alert alert-tip"', 'href="#fn-a"', 'id="fn-a"', "checked"])
    expect(html).toContain(part);
  expect(html).not.toContain("[");
});

// Each of these takes minutes where a parser's time grows with the square of the length.
test.each([
  ["", "[]("],
  ["", "a* "],
  ["", " "],
  ['[a]: b "', "a\n"],
  ["", " <b "],
  ["---\n", "a\n"],
])("Markdown of %j and half a megabyte of %j is read", (start, unit) => {
  const text = `${start}first${unit.repeat(500_000 / unit.length)} last`;
  expect(markdownText(text)).toMatch(/first.*last$/s);
});

test("a long paragraph keeps its links, and emphasis may nest without end", () => {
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
