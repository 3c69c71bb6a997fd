import fc from "fast-check";
import { parse, serialize } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { expect, test } from "vitest";
import { parseHtml } from "../../../../src/core/documents/html/parse.ts";
import { holds } from "../../../support/property.ts";

const treeAdapter = {
  ...adapter,
  getAttrList: ({ attribs }) => Object.entries(attribs).map(([name, value]) => ({ name, value })),
};

test("a page's tree is the one that parse5 itself gives", () => {
  const pieces =
    `<p>|</p>|<b class=x>|</b>|<a href="#">|</a>|<table>|<tr>|<td>|</table>|<colgroup>|<select>|<option>|<pre>|<li>|<svg>|</svg>|
    <script>|</script>|<style>|</style>|<title>|</title>|<!--|-->|</head>|</body>|<body id=a>|two words| |\r\n|\r|\0|&amp;|&|<|😀|é`.split(
      "|",
    );
  const pages = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(""));
  // The library drops what it has read after every 64 kB.
  const starts = fc.constantFrom("", "", "", "<p>one two".repeat(7000));
  holds(
    fc.property(
      fc.oneof({ arbitrary: fc.constant(""), weight: 40 }, { arbitrary: starts, weight: 1 }),
      pages,
      (start, html) => {
        expect(serialize(parseHtml(start + html), { treeAdapter })).toBe(serialize(parse(start + html)));
      },
    ),
    1500,
  );
});
