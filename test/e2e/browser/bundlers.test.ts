import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { visit } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { folderOf, inkling } from "../../support/cli.ts";

const HOOK = /## React\n.*?```js\n(.*?)```/s.exec(readFileSync("docs/collections.md", "utf8"))[1];

const root = folderOf({
  "package.json": '{ "type": "module" }',
  "node_modules/inkling-search/package.json": readFileSync("package.json"),
  "index.html": '<div id="root"></div><script type="module" src="main.js"></script>',
  "hook.js": HOOK,
  "app.js": `
    import { createElement as h, useState } from "react";
    import { useCollection, useSearch } from "./hook.js";
    export function App() {
      const [query, setQuery] = useState("");
      const { collection } = useCollection("notes", "/app/models/");
      const { results } = useSearch(collection, query);
      const add = () => collection.put([{ id: "key", text: "Reset your password" }, { id: "bread", text: "Bread needs yeast" }]);
      return h("main", null,
        h("input", { value: query, onChange: (event) => setQuery(event.target.value) }),
        h("button", { disabled: !collection, onClick: add }, "Add"),
        h("output", null, results && results.stage + " " + (results.hits[0]?.id ?? "nothing")));
    }`,
  "main.js": `
    import { createElement as h, StrictMode } from "react";
    import { createRoot } from "react-dom/client";
    import { App } from "./app.js";
    createRoot(document.getElementById("root")).render(h(StrictMode, null, h(App)));`,
  "server.js": `
    import { openCollection } from "inkling-search";
    import { createElement } from "react";
    import { renderToString } from "react-dom/server";
    import { App } from "./app.js";
    console.log(renderToString(createElement(App)), await openCollection("notes").catch((error) => error.message));`,
});
cpSync("dist/browser", join(root, "node_modules/inkling-search/dist/browser"), { recursive: true });

test("the library imports and renders on a server, and says where a collection can be opened", () => {
  expect(execFileSync(process.execPath, [join(root, "server.js")], { encoding: "utf8" })).toMatch(
    /<main>.*<\/main>.*open it in an effect/,
  );
});

test("the manual's React hooks follow writes and vectors, in StrictMode, in a Vite app under a sub-path", async () => {
  const served = folderOf();
  // StrictMode runs effects twice only in React's development build.
  const define = { "process.env.NODE_ENV": '"development"' };
  await build({
    root,
    configFile: false,
    logLevel: "error",
    base: "/app/",
    define,
    build: { outDir: join(served, "app") },
  });
  await inkling("models", join(served, "app/models"), "--no-reranker");
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { tab, problems } = await visit(browser, served, "app/");

  await tab.getByRole("textbox").fill("forgot login");
  await tab.getByText(/nothing/).waitFor();
  await tab.getByRole("button").click();
  await tab.getByText("model key").waitFor();
  await tab.reload();
  await tab.getByRole("textbox").fill("baking");
  await tab.getByText("model bread").waitFor();
  expect(problems).toEqual([]);
});
