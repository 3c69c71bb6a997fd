import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { launchChromium } from "./support/chromium.ts";
import { CACHE, folderOf } from "./support/cli.ts";

test("npm start prints its address first, and then serves the manual with every stage", async () => {
  const env = { ...process.env, PORT: "0", INKLING_CACHE: CACHE };
  const demo = spawn(process.execPath, ["--import", "tsx", "src/demo/start.ts", folderOf()], { env });
  const browser = await launchChromium();
  onTestFinished(async () => {
    demo.kill();
    await browser.close();
  });
  let printed = "";
  demo.stdout.on("data", (text) => {
    printed += text;
  });
  await vi.waitFor(() => expect(printed).toContain("All four stages are ready"), { timeout: 150_000 });
  const [, url] = /^\s*Search npm's manual at (\S+)/.exec(printed);

  const tab = await browser.newPage();
  await tab.goto(url);
  await tab.getByRole("combobox").fill("get rid of a package");
  await tab.locator("[data-stage=rerank]").waitFor({ timeout: 120_000 });
  await tab.getByRole("combobox").press("Enter");
  await tab.waitForURL(/manual\/commands\/npm-uninstall.html/);
  expect(await tab.getByRole("combobox").count()).toBe(1);
});
