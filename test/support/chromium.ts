import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

function find(): string | undefined {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? [...onPath, ...USUAL_PLACES, chromium.executablePath()].find(existsSync);
}

/** The machine's Chromium. Where there is none, installs Debian's as root, and otherwise Playwright's. */
export function findOrInstallChromium(): string {
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: "inherit" });
  if (!find() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium");
  }
  if (!find()) run(process.execPath, "node_modules/playwright-core/cli.js", "install", "chromium");
  const path = find();
  if (!path) throw new Error("No Chromium was found. Set CHROMIUM to the path of one.");
  return path;
}

export function launchChromium(...args: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: findOrInstallChromium(), args });
}
