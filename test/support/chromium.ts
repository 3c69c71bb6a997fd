import { existsSync } from "node:fs";
import { type Browser, chromium } from "playwright-core";
import { installOnDebian, onPath, runProgram } from "./programs.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findChromium(): string | undefined {
  return (
    process.env.CHROMIUM ?? onPath(...NAMES) ?? [...USUAL_PLACES, chromium.executablePath()].find(existsSync)
  );
}

/** The machine's Chromium. Where there is none, installs Debian's as root, and otherwise Playwright's. */
export function findOrInstallChromium(): string {
  if (!findChromium()) installOnDebian(["chromium"]);
  if (!findChromium())
    runProgram(process.execPath, "node_modules/playwright-core/cli.js", "install", "chromium");
  const path = findChromium();
  if (!path) throw new Error("No Chromium was found. Set CHROMIUM to the path of one.");
  return path;
}

export function launchChromium(...args: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: findOrInstallChromium(), args });
}
