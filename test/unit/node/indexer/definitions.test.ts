/** From a name to its definition, in the markup of several kinds of reference. */
import { describe, expect, test } from "vitest";
import { searchedSite } from "../../../support/marked-sites.ts";
import { page } from "../../../support/sites.ts";

const talk = (name) => page(`All about ${name} today`, `<p>${`Call ${name} often. `.repeat(8)}</p>`);

describe("by ids that spell names", async () => {
  const term = (id, label, text = "Does it.") => `<dl><dt id="${id}">${label}</dt><dd>${text}</dd></dl>`;
  const method = (id, name) =>
    `<section id="${id}"><h3>${name}</h3><pre>public void ${name}()</pre><p>Runs ${id}.</p></section>`;
  const { first, search } = await searchedSite({
    "paths.html": page(
      "Paths",
      `<h2 id="join"><code>join</code></h2>${term("os.path.join", "os.path.join(a, *b)", "Glues two parts.")}
      <dl><dt id="os.path.getsize">os.path.getsize(p)</dt><dt id="os.path.getmtime">os.path.getmtime(p)</dt><dd>Asks the disk.</dd></dl>
      ${term("cmdoption-pack-o", "<code>-o</code>, <code>--output</code> file")}`,
    ),
    "types.html": page("Types", term("str.join", "join(parts)") + term("str.split", "split(sep)")),
    "io/FileTools.html": page(
      "Class FileTools",
      `<p>Helpers.</p>${method("&lt;init&gt;()", "FileTools")}${method("copyLarge(int)", "copyLarge")}${method("close()", "close")}${method("size", "size")}`,
    ),
    "io/Tailer.html": page(
      "Class Tailer",
      `<p>Follows a file.</p>${method("close()", "close")}${method("stop()", "stop")}`,
    ),
    "struct.Queue.html": page(
      "Struct Queue",
      '<section id="method.drain"><a href="s.html">Source</a><h4>pub fn drain(&amp;mut self)</h4></section><p>Empties it.</p>',
    ),
    "atomic.html": page(
      "Atomics",
      '<a name="g-atomic-get"></a><h3>g_atomic_get ()</h3><p>Gets.</p><table><tr><td><a name="G-MAX:CAPS"></a>G_MAX<td>The most.</table>',
    ),
    "options.html": page(
      "Options",
      '<h3 id="boostdocument"><code class="x-tag">Optional</code><span>boostDocument</span></h3><p>Lifts.</p>',
    ),
    "date.html": page(
      "Dates",
      '<div id="val-make"><code>val make : int</code></div><h3 id="class-clock">Class: <code>Clock</code></h3><p>Ticks.</p>',
    ),
    "install.html": page(
      "Installing",
      '<h2 id="setup">Setup</h2><p>Unpack.</p><h2 id="overuse-of-split">Overuse of <code>split()</code></h2><p>Do not.</p>',
    ),
    "index.html": page(
      "Home",
      '<p>Start with <a href="types.html#str.split">the way to cut</a> a text in parts.</p>',
    ),
    "setup.html": talk("setup"),
    "talk1.html": talk("os.path.join"),
    "talk2.html": talk("copyLarge FileTools"),
  });

  test.each([
    ["os.path.join", "paths.html#os.path.join"],
    ["path.join()", "paths.html#os.path.join"],
    ["str.join", "types.html#str.join"],
    ["str join", "types.html#str.join"],
    ["split", "types.html#str.split"],
    ["getmtime", "paths.html#os.path.getmtime"],
    ["os.path.getm", "paths.html#os.path.getmtime"],
    ["--output", "paths.html#cmdoption-pack-o"],
    ["pack -o", "paths.html#cmdoption-pack-o"],
    ["FileTools", "io/FileTools.html"],
    ["filetools", "io/FileTools.html"],
    ["class io.Tailer", "io/Tailer.html"],
    ["copyLa", "io/FileTools.html#copyLarge(int)"],
    ["copylarg", "io/FileTools.html#copyLarge(int)"],
    ["Tailer#close", "io/Tailer.html#close()"],
    ["FileTools.size", "io/FileTools.html#size"],
    ["Queue::drain", "struct.Queue.html#method.drain"],
    ["g_atomic_get", "atomic.html#g-atomic-get"],
    ["G_MAX", "atomic.html#G-MAX%3ACAPS"],
    ["boostDocument", "options.html#boostdocument"],
    ["make", "date.html#val-make"],
    ["Clock", "date.html#class-clock"],
    ["setup", "setup.html"],
  ])("%s leads to %s", async (query, link) => {
    expect((await first(query)).link).toBe(link);
  });

  test("the hit shows the signature, and says why it is on top", async () => {
    expect(await first("os.path.join", { explain: true })).toMatchObject({
      sections: { 0: { title: "os.path.join(a, *b)", excerpt: "Glues two parts." } },
      explanation: { held: "definition" },
    });
    expect((await first("getmtime")).excerpt).toMatch(/^os.path.getmtime\(p\)/);
    expect((await first("copyLarge")).excerpt).toMatch(/^public void copyLarge/);
  });

  test("a filter or the classic preset overrules it", async () => {
    expect((await search("Tailer.close", { filter: { version: "none" } })).hits).toEqual([]);
    expect((await first("copyLarge", { preset: "classic", explain: true })).explanation.held).toBeUndefined();
  });
});

test("by the links of an index that is dropped, where ids say nothing", async () => {
  const NAMES = ["asString", "resize", "clear"];
  const members = NAMES.map((name, at) => `<a id="a9f${at}"></a><h2>${name}()</h2><p>Member ${at}.</p>`);
  const { first, reasons } = await searchedSite({
    "c_01.html": page(
      "Json::Value Class Reference",
      `<p>Holds data.</p><a id="a00"></a><h2>Value()</h2>Makes one.${members.join("")}`,
    ),
    "all.html": page(
      "A",
      `<li><a href="c_01.html">Value</a><li><a href="c_01.html#a00">Value</a>${NAMES.map((name, at) => `<li><a href="c_01.html#a9f${at}">${name}</a>`).join("")}`,
    ),
    "talk.html": talk("resize Value"),
  });
  const links = await Promise.all(
    ["resize", "Json::Value::asString", "Value"].map(async (query) => (await first(query)).link),
  );
  expect([reasons, links]).toEqual([
    { "all.html": "listing" },
    ["c_01.html#a9f1", "c_01.html#a9f0", "c_01.html"],
  ]);
});
