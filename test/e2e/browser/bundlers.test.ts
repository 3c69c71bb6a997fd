import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { visit } from "../../support/browser.ts";
import { folderOf, inkling } from "../../support/cli.ts";
import { blockOf } from "../../support/docs.ts";
import { installPackage } from "../../support/package.ts";
import { tabOf } from "../../support/viewer.ts";
import { eventually, sharedBrowser } from "../../support/widget.ts";

const browser = await sharedBrowser();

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

test("the README's collection example works in a Vite app, in development and built", async () => {
  const root = installPackage(
    folderOf({
      "index.html": '<script type="module" src="main.js"></script>',
      "main.js": `${blockOf("README.md", "js")}
        await notes.embedded();
        document.title = [hits[0].id, (await notes.search("app hangs")).stage];`,
    }),
  );
  await inkling("models", join(root, "public/inkling"), "--no-reranker");
  const options = { root, configFile: false, logLevel: "error" };
  const server = await createServer({ ...options, server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  const developed = await tabOf(browser, (await server.listen()).resolvedUrls.local[0]);
  await eventually(async () => developed.errors[0] ?? (await developed.title())).toBe("a,model");

  await build(options);
  const { tab, problems } = await visit(browser, join(root, "dist"), "");
  await eventually(async () => problems[0] ?? (await tab.title())).toBe("a,model");
});
