import fc from "fast-check";
import { expect, test } from "vitest";
import { inSource, mappedText } from "../../../../src/core/documents/origin.ts";
import { tracedChunks } from "../../../../src/core/documents/read-text.ts";
import { anyText, holds } from "../../../support/property.ts";

/** What stands in the source for each stretch of the chunks that matches a pattern. */
function sourcesOf(format, text, pattern) {
  return tracedChunks({ id: "a", format, text }).flatMap((chunk) =>
    Array.from(mappedText(chunk).matchAll(pattern), ({ 0: found, index }) =>
      inSource(chunk.origin, [index, index + found.length]),
    )
      .filter(Boolean)
      .map((span) => [span[0], text.slice(...span)]),
  );
}

const NOTE = `---
secret: front matter
---
# Trip

Pack **warm** clothes.

## Day one

| Stop | Time |
|---|---|
| Oslo | 9:00 |

- [x] see [the fjord](https://example.com/hidden)

\`\`\`sh
book --now
\`\`\`

<details><summary>Costs</summary>Low</details>
`;

test.each([
  ["as it is", NOTE],
  ["with a byte-order mark and CRLF", `\ufeff${NOTE.replaceAll("\n", "\r\n")}`],
])("Markdown %s gives its title, sections and visible text", (_, text) => {
  expect(tracedChunks({ id: "a", format: "markdown", text })).toMatchObject([
    { page: { title: "Trip" }, headings: [], text: "Pack warm clothes." },
    {
      headings: ["Day one"],
      anchor: "day-one",
      text: "Stop Time\nOslo 9:00\nsee the fjord\nbook --now\nCosts\nLow",
    },
  ]);
  const words = ["Trip", "warm", "one", "Oslo", "fjord", "book", "Low"];
  expect(sourcesOf("markdown", text, new RegExp(words.join("|"), "g"))).toEqual(
    words.map((word) => [text.lastIndexOf(word), word]),
  );
});

test.each([
  [
    "markdown",
    "# Layout\n\nWrap it in <main> tags.\n\n## Sidebar\n\nBudget <https://a.example>",
    "Layout Wrap it in <main> tags. Sidebar Budget https://a.example",
  ],
  [
    "html",
    "<title>Mail</title><header>Hi</header><div role=main>Quoted</div><div id=footer>IBAN</div>",
    "Mail Hi Quoted IBAN",
  ],
])("in %s, nothing that can be seen is taken for navigation", (format, text, seen) => {
  expect(tracedChunks({ id: "a", format, text }).map(mappedText).join(" ").replace(/\s+/g, " ")).toBe(seen);
});

test("a given title does not hide the text's own", () => {
  expect(tracedChunks({ id: "a", title: "Mine", format: "markdown", text: "# Trip\nPack." })).toMatchObject([
    { page: { title: "Mine" }, headings: ["Trip"], text: "Pack." },
  ]);
});

test.each([
  ["html", '<a title="café">x</a><script>café</script> &amp;&nbsp;caf&eacute;', "caf&eacute;"],
  ["html", "<p>&#x1F600; <b>ca</b>fé", "ca</b>fé"],
  ["markdown", "[x](café) \\*\n> a\n> caf&#233;", "caf&#233;"],
  ["markdown", "```café\ncafé\n```", "café"],
  ["markdown", "Badges\n# Title\ncafé", "café"],
  ["markdown", "|a|b|\n|-|-|\n|x|y \\| café|", "café"],
  ["markdown", "> https://a.example/café", "café"],
  ["text", "&amp; <b>\r\n\t café", "café"],
])("in %s, the word in %j is traced to %j", (format, text, source) => {
  expect(sourcesOf(format, text, /café/g)).toEqual([[text.lastIndexOf(source), source]]);
});

test("in any mix of markup, every word of every chunk is traced to itself", () => {
  const gaps = {
    text: [" ", "\r\n\r\n", ". ", "\t", " &amp; "],
    markdown: [
      " ",
      "\n\n",
      ". ",
      "\n\n## ",
      "\n\n- ",
      "\n\n> ",
      " **b** ",
      " \\* &amp; ",
      " [l](w0) ",
      " `c` ",
      "\n\n    ",
      " <br> ",
    ],
    html: [
      " ",
      "<p>",
      ". ",
      "<h2>",
      "</h2>",
      "&nbsp;&lt;",
      '<i title="w0">',
      "</i> ",
      "<!-- w0 --> ",
      "<button>w0</button> ",
      "<li>",
    ],
  };
  for (const [format, choices] of Object.entries(gaps)) {
    holds(
      fc.property(fc.array(fc.constantFrom(...choices), { maxLength: 300, size: "max" }), (parts) => {
        const text = parts.map((gap, at) => `${gap} w${at + 1}x`).join("");
        const expected = parts.map((_, at) => `w${at + 1}x`).map((word) => [text.indexOf(word), word]);
        const traced = new Map(sourcesOf(format, text, /w\d+x/g));
        expect([...traced].sort((a, b) => a[0] - b[0])).toEqual(expected);
      }),
      60,
    );
  }
});

test("no text throws, and every run lies inside its source", () => {
  const traced = new Set();
  holds(
    fc.property(fc.constantFrom("text", "markdown", "html"), anyText, (format, text) => {
      for (const [, , start, end] of tracedChunks({ id: "a", format, text }).flatMap(
        ({ origin }) => origin,
      )) {
        traced.add(format);
        expect([0, start, end, text.length]).toEqual([0, start, end, text.length].sort((a, b) => a - b));
      }
    }),
    1000,
  );
  expect(traced.size).toBe(3);
});

test("an edit near the start of a long text leaves most chunks as they were", () => {
  const sentences = fc.sample(fc.lorem({ mode: "sentences", maxCount: 1 }), { seed: 1, numRuns: 1000 });
  const textsOf = (text) => tracedChunks({ id: "a", text }).map((chunk) => chunk.text);
  const before = new Set(textsOf(sentences.join(" ")));
  const changed = Array.from({ length: 20 }, (_, at) => {
    const edited = sentences.toSpliced(at * 5, 0, "A new sentence. ".repeat(at + 1));
    return textsOf(edited.join(" ")).filter((text) => !before.has(text)).length;
  });
  expect(changed.reduce((sum, count) => sum + count) / changed.length).toBeLessThan(before.size / 5);
});
