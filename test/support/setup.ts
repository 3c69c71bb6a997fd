import { cpSync, existsSync } from "node:fs";
import { findChromium, findOrInstallChromium } from "./chromium.ts";
import { folderOf, inkling } from "./cli.ts";
import { OTHER_BROWSERS } from "./other-browsers.ts";
import { installOnDebian, MANUALS } from "./programs.ts";
import { HELP_PAGES, HELP_SITE, NPM_SITE } from "./sites.ts";

export default async function setup() {
  console.log("Indexing the test sites. The first run downloads the models.");
  cpSync("node_modules/npm/docs/output", NPM_SITE, { recursive: true });
  // It goes on in its own process meanwhile.
  const indexing = inkling("index", NPM_SITE);
  installWhatIsMissing();
  await indexing;
  await inkling("index", folderOf(HELP_PAGES, HELP_SITE));
}

function installWhatIsMissing() {
  const others = Object.values(OTHER_BROWSERS).flatMap(({ isInstalled, packages }) =>
    isInstalled() ? [] : packages,
  );
  const manuals = Object.keys(MANUALS).filter((name) => !existsSync(MANUALS[name]));
  installOnDebian([...(findChromium() ? [] : ["chromium"]), ...others, ...manuals]);
  findOrInstallChromium();
}
