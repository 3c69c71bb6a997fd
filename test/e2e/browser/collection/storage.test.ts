import { build, defaultClientConditions } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { visit } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf } from "../../../support/cli.ts";

test("random puts, deletes, merges and reopenings, with a failure at every write, agree with a Map", async () => {
  const outDir = folderOf();
  await build({
    configFile: false,
    logLevel: "error",
    resolve: { conditions: ["worker", ...defaultClientConditions] },
    build: { outDir, lib: { entry: "test/support/model-check.ts", formats: ["es"], fileName: "check" } },
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { tab, problems } = await visit(browser, outDir);
  const failuresInjected = await tab.evaluate('import("/check.js").then(({ run }) => run(25))');
  expect(failuresInjected).toBeGreaterThan(1000);
  expect(problems).toEqual([]);
});
