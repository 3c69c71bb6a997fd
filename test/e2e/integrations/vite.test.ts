import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { build, createLogger, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import inkling from "../../../src/integrations/vite/index.ts";
import { NO_OTHER_HOSTS, visit } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { CACHE, folderOf } from "../../support/cli.ts";
import { installPackage } from "../../support/package.ts";
import { page } from "../../support/sites.ts";

describe("the Vite plugin", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium(NO_OTHER_HOSTS);
  });
  afterAll(() => browser.close());

  const siteConfig = (base) => {
    const root = folderOf({
      "index.html": page("Home", "<inkling-search></inkling-search>"),
      "guide/lamps.html": page("Lamps", "<p>Trim the wick.</p><inkling-search></inkling-search>"),
      "not-an-input.html": page("Draft", "wick"),
      "public/old.html": page("Candles", "Snuff the wick."),
    });
    const records = async () => [{ url: "/shop/1", title: "Scissors", text: "For a wick." }];
    const input = ["index.html", "guide/lamps.html"].map((path) => join(root, path));
    return {
      root,
      base,
      configFile: false,
      logLevel: "error",
      cacheDir: join(root, ".vite"),
      build: { rolldownOptions: { input } },
      plugins: [inkling({ keywordOnly: true, records })],
    };
  };
  const linksFor = async (tab, query) => {
    await tab.getByRole("combobox").fill(query);
    await tab.getByRole("option").first().waitFor();
    return (
      await tab.locator("inkling-search a[href]").evaluateAll((links) => links.map((link) => link.pathname))
    ).sort();
  };
  const LINKS = ["/app/guide/lamps.html", "/app/old.html", "/app/shop/1"];
  const develop = async (config) => {
    const server = await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
    await server.listen();
    const tab = await browser.newPage();
    onTestFinished(() => Promise.all([tab.close(), server.close()]));
    await tab.goto(server.resolvedUrls.local[0]);
    return tab;
  };

  test.each(["/app/", "./"])(
    "indexes a build with the base %s, and adds the widget's script",
    async (base) => {
      const [config, served] = [siteConfig(base), folderOf()];
      await build({ ...config, build: { ...config.build, outDir: join(served, "app") } });
      const { tab, problems } = await visit(browser, served, "app/guide/lamps.html");
      expect(await linksFor(tab, "wick")).toEqual(LINKS);
      expect(problems).toEqual([]);
    },
  );

  test("serves the same pages in development, and follows an edit", async () => {
    const config = siteConfig("/app/");
    const tab = await develop(config);
    expect(await linksFor(tab, "wick")).toEqual(LINKS);
    const manifest = async () => (await fetch(`${tab.url()}inkling/inkling.json`)).text();
    const before = await manifest();
    writeFileSync(join(config.root, "guide/lamps.html"), page("Lamps", "Add paraffin."));
    await expect.poll(manifest, { timeout: 60_000 }).not.toBe(before);
    await tab.reload();
    expect(await linksFor(tab, "paraffin")).toEqual(["/app/guide/lamps.html"]);
  });

  test("supplies a collection's models, in development and in a build", async () => {
    const root = installPackage(
      folderOf({
        "index.html": '<output></output><script type="module" src="main.js"></script>',
        "main.js": `import { openCollection } from "inkling-search";
          window.absent = new URL("./absent.txt", import.meta.url);
          const notes = await openCollection("notes", { models: import.meta.env.BASE_URL + "inkling/" });
          await notes.put([{ id: "key", text: "Reset your password" }, { id: "bread", text: "Bread needs yeast" }]);
          await notes.embedded();
          const { stage, hits } = await notes.search("forgot login", { upTo: "model" });
          document.querySelector("output").textContent = stage + " " + hits[0].id;`,
      }),
    );
    const config = {
      root,
      base: "/app/",
      configFile: false,
      logLevel: "error",
      plugins: [inkling({ index: false, reranker: false, cache: CACHE })],
    };
    await (await develop(config)).getByText("model key").waitFor({ timeout: 120_000 });
    const served = folderOf();
    const customLogger = createLogger("error");
    const warnings = [vi.spyOn(customLogger, "warn"), vi.spyOn(customLogger, "warnOnce")];
    await build({ ...config, customLogger, build: { outDir: join(served, "app") } });
    // Only the app's own missing file is warned of, and none of the library's.
    const messages = warnings.flatMap(({ mock }) => mock.calls.map(([message]) => message));
    expect(messages.filter((message) => message.includes("exist at build time"))).toEqual([
      expect.stringContaining("absent.txt"),
    ]);
    await (await visit(browser, served, "app/")).tab.getByText("model key").waitFor();
  });
});
