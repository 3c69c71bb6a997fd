/** The main paths in Firefox and WebKit. Each test has a server, and so an origin and storage, of its own. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openSiteIn, searchIn, serveSite } from "../../support/browser.ts";
import { idsOf, manifestOf, search } from "../../support/cli.ts";
import { outcomeIn, prefixing, storedBlobs } from "../../support/faults.ts";
import { launch, OTHER_BROWSERS } from "../../support/other-browsers.ts";
import { shouldRun } from "../../support/programs.ts";
import { HELP_SITE, NPM_SITE, page } from "../../support/sites.ts";
import { eventually, hostPage, keywordSite } from "../../support/widget.ts";

const CHINESE = {
  "loop.html": "使用迴圈讀取檔案並呼叫函式",
  "endless.html": "無窮迴圈會讓程式停不下來",
  "save.html": "請先儲存設定檔案再關閉視窗",
  "offline.html": "系統支援離線全文搜尋功能",
};
const chineseSite = await keywordSite(
  Object.fromEntries(
    Object.entries(CHINESE).map(([name, text]) => [name, page("說明", text).replace('"en"', '"zh-TW"')]),
  ),
);
const MISTYPED = "get rid of a pakage";
const inNode = await Promise.all(
  ["keyword", "instant"].map((stage) => search(NPM_SITE, MISTYPED, "--up-to", stage)),
);

/** Tells the page how large the worker's WebAssembly memory is, after each answer. */
const REPORT_MEMORY = `
  const channel = new BroadcastChannel("memory");
  const { postMessage } = self;
  let memory;
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Real, args) => (memory = new Real(...args)) });
  self.postMessage = (...args) => {
    channel.postMessage(memory?.buffer.byteLength);
    postMessage(...args);
  };`;

// On Debian, as root, the setup has installed them.
for (const [name, { isInstalled }] of Object.entries(OTHER_BROWSERS))
  describe.runIf(shouldRun(isInstalled()))(`in ${name}`, () => {
    let tab = null;
    beforeAll(async () => {
      tab = await launch(name);
    });
    afterAll(() => tab?.close());

    async function opened(site, intercept = () => false) {
      const { host, url } = await serveSite(site);
      host.intercept = intercept;
      await tab.goto(`${url}blank`);
      // WebKit claims four cores, and each would start a copy of the reranker.
      await tab.evaluate('void Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 })');
      await openSiteIn(tab);
      return { host, url };
    }

    test("keyword and instant give what the command line gives, and a second visit reads IndexedDB", async () => {
      const { host, url } = await opened(NPM_SITE);
      const results = async (upTo) =>
        JSON.parse(
          JSON.stringify(await searchIn(tab, MISTYPED, { upTo })).replaceAll(url, "/"),
          (key, value) => (key === "score" ? expect.closeTo(value, 6) : value),
        );
      expect(inNode).toEqual([await results("keyword"), await results("instant")]);

      const blobs = () => host.requests.filter((path) => path.endsWith(".bin"));
      await eventually(async () => (await storedBlobs(tab))["/inkling/"].length).toBe(blobs().length);
      host.requests.length = 0;
      await tab.goto(`${url}blank`);
      await openSiteIn(tab);
      expect([inNode[1], blobs()]).toEqual([await results("instant"), []]);
    });

    test("Chinese is cut as it was at build time", async () => {
      await opened(chineseSite);
      for (const query of ["迴圈", "檔案", "全文搜尋", "線全"]) {
        const holding = Object.keys(CHINESE).filter((name) => CHINESE[name].includes(query));
        expect(idsOf(await searchIn(tab, query)).sort()).toEqual(holding.sort());
      }
    });

    test("a blob that is empty, cut short or an HTML page is named, and is fetched again", async () => {
      const { folder } = manifestOf(HELP_SITE).indexes[0].meaning;
      const { host } = await opened(HELP_SITE);
      for (const body of ["", Buffer.from([31, 139, 8, 0, 0, 0, 0, 0, 0, 3, 75, 76]), "<html>"]) {
        host.intercept = (path, response) =>
          path.includes(folder) && response.writeHead(200, { "cache-control": "max-age=9999" }).end(body);
        expect(await outcomeIn(tab, "wireless network")).toBe("keyword wifi.html blob-corrupt");
      }
      host.intercept = () => false;
      expect(await outcomeIn(tab, "wireless network")).toBe("instant wifi.html");
    });

    test("the models run, their memory levels off over 200 queries, and a collection uses them too", async () => {
      await opened(HELP_SITE, prefixing(HELP_SITE, /wasm-worker/, REPORT_MEMORY));
      expect(await outcomeIn(tab, "forgot login", { upTo: "model" })).toBe("model password.html");
      const sizes = await tab.evaluate(async () => {
        const channel = new BroadcastChannel("memory");
        const sizes = [];
        for (let query = 0; query < 200; query++) {
          const size = new Promise((resolve) => channel.addEventListener("message", resolve, { once: true }));
          await site.search("forgot login", { upTo: "model", limit: 1 });
          sizes.push((await size).data);
        }
        return sizes;
      });
      expect(sizes[20]).toBeGreaterThan(0);
      expect(sizes.at(-1)).toBe(sizes[20]);
      expect(await outcomeIn(tab, "forgot login", { upTo: "rerank" })).toBe("rerank password.html");
      await tab.evaluate("site.close()");

      const open = `import("/inkling/inkling.js").then(async ({ openCollection }) => {
        window.site = await openCollection("notes");
      })`;
      await tab.evaluate(open);
      await tab.evaluate(async () => {
        await site.put([
          { id: "bread", title: "Bread needs yeast", text: "Knead the dough." },
          { id: "password", title: "Reset your password", text: "Choose a new one." },
          { id: "gone", text: "Sourdough needs no yeast." },
        ]);
        await site.delete(["gone"]);
        await site.embedded();
      });
      expect(await outcomeIn(tab, "forgot login", { upTo: "model" })).toBe("model password");
      await tab.goto(await tab.evaluate("location.href"));
      await tab.evaluate(open);
      expect(idsOf(await searchIn(tab, "yeast", { upTo: "keyword" }))).toEqual(["bread"]);
    });

    describe("the widget", () => {
      const inWidget = (selector, property = "textContent") =>
        tab.evaluate(
          ([selector, property]) =>
            document.querySelector("inkling-search").shadowRoot.querySelector(selector)?.[property],
          [selector, property],
        );
      const stage = () => tab.evaluate('document.querySelector("inkling-search").dataset.stage');
      async function widget(mode) {
        const { host, url } = await serveSite(HELP_SITE);
        const html = hostPage({ attributes: `mode="${mode}"`, before: "<button>Before</button>" });
        host.intercept = (path, response) =>
          path.startsWith("/host.html") && response.writeHead(200, { "content-type": "text/html" }).end(html);
        await tab.goto(`${url}host.html`);
        await tab.evaluate('document.querySelector("button").focus()');
        return { host, url };
      }

      test.each(["dialog", "inline", "page"])("in %s mode is worked by the keyboard", async (mode) => {
        const { url } = await widget(mode);
        await tab.press("Control+k");
        await tab.type("yeast");
        await eventually(() => inWidget("[part=excerpt], [part=title]")).toBe("Bread needs yeast");
        await tab.press("Escape");
        await eventually(() => tab.evaluate("document.activeElement.textContent")).toBe("Before");

        await tab.press("/");
        await tab.type("bring back deleted files");
        await eventually(() => inWidget("[role=status]")).toMatch(/^bring back deleted files: \d/);
        await eventually(stage).toBe("instant");
        await tab.press("ArrowDown");
        const chosen = await inWidget("[aria-selected=true]", "href");
        expect(await inWidget("[part=footer]", "offsetHeight")).toBeGreaterThan(0);
        expect(chosen).toContain(url);
        await tab.press("Enter");
        await eventually(() => tab.evaluate("location.href")).toBe(chosen);
      });

      test("follows a click, and marks the passage on the next page", async () => {
        const { host, url } = await widget("inline");
        const target = page(
          "Backups",
          '<details><summary>More</summary><h2 id="restore">Restore an archive</h2><p>To bring back deleted files, unpack last night\'s archive.</p></details>',
          '<script type="module" src="/inkling/widget.js"></script>',
        );
        host.intercept = (path, response) =>
          path === "/guide/" && response.writeHead(200, { "content-type": "text/html" }).end(target);
        await tab.press("/");
        await tab.type("unpack");
        await eventually(() => inWidget("[role=status]")).toMatch(/^unpack: \d/);
        const { x, y } = await tab.evaluate(() =>
          document
            .querySelector("inkling-search")
            .shadowRoot.querySelector("[role=option]")
            .getBoundingClientRect(),
        );
        await tab.click(x + 30, y + 20);
        await eventually(() => tab.evaluate("location.href")).toBe(`${url}guide/#restore`);
        await eventually(() =>
          tab.evaluate(() => [
            document.querySelector("details").open,
            Array.from(CSS.highlights.get("inkling-match") ?? [], String),
          ]),
        ).toEqual([true, ["unpack"]]);
      });

      test("recovers from scripts that could not be fetched", async () => {
        const { host } = await widget("inline");
        host.intercept = (_, response) => response.writeHead(503).end();
        await tab.press("/");
        await eventually(() => inWidget("[role=status]")).toContain("Search is not available");
        host.intercept = () => false;
        await tab.type("yeast");
        await eventually(() => inWidget("[part=title]")).toBe("Bread needs yeast");
      });
    });
  });
