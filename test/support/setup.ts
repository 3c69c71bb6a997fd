import { cpSync, mkdirSync, rmSync } from "node:fs";
import { findOrInstallChromium } from "./chromium.ts";
import { folderOf, inkling, SCRATCH } from "./cli.ts";
import { HELP_PAGES, HELP_SITE, NPM_SITE } from "./sites.ts";

export default async function setup() {
  findOrInstallChromium();
  const clean = () => rmSync(SCRATCH, { recursive: true, force: true });
  clean();
  mkdirSync(SCRATCH, { recursive: true });
  console.log("Indexing the test sites. The first run downloads the models.");
  await inkling("index", folderOf(HELP_PAGES, HELP_SITE));
  cpSync("node_modules/npm/docs/output", NPM_SITE, { recursive: true });
  await inkling("index", NPM_SITE);
  return clean;
}
