import { spawn } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { CACHE, folderOf } from "../support/cli.ts";
import { find } from "../support/viewer.ts";

test("npm start prints its address first, and then serves the manual with every stage", async () => {
  const env = { ...process.env, PORT: "0", INKLING_CACHE: CACHE };
  const demo = spawn(process.execPath, ["--import", "tsx", "scripts/demo/start.ts", folderOf()], { env });
  const browser = await launchChromium();
  onTestFinished(async () => {
    demo.kill();
    await browser.close();
  });
  let printed = "";
  demo.stdout.on("data", (text) => {
    printed += text;
  });
  await vi.waitFor(() => expect(printed).toContain("Keyword search works now"), { timeout: 150_000 });
  const [, url] = /^\s*Search npm's manual at (\S+)/.exec(printed);

  const tab = await browser.newPage();
  await tab.goto(url);
  await tab.getByRole("button", { name: "Paraphrase" }).click();
  // Without a reload.
  await tab.locator(".lists[data-stage=rerank]").waitFor({ timeout: 150_000 });
  await vi.waitFor(() => expect(printed).toContain("All four stages are ready"), { timeout: 150_000 });
  await tab.getByRole("list", { name: "Reranked" }).getByRole("link", { name: "npm-uninstall" }).click();
  await tab.waitForURL(/manual\/commands\/npm-uninstall.html/);
  await tab.getByRole("combobox").waitFor();

  await tab.goBack();
  await tab.getByRole("link", { name: "Open the viewer" }).click();
  expect(await find(tab, "uninstall")).toContainEqual(expect.stringContaining("npm-uninstall"));
});
