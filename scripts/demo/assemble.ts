import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/node/io/package-files.ts";

const NPM_MANUAL = "node_modules/npm/docs/output";
/** npm has each of these under another name too. */
const COPIES = ["--exclude", "**/npm-{json,global}.html"];
/** Every page of the manual is two folders down. */
const SEARCH_BOX =
  '<script type="module" src="../../inkling/widget.js"></script><p><inkling-search></inkling-search></p>';
/** npm's pages are laid out for a wide screen. */
const FOR_PHONES = `<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
@media (max-width: 48rem) {
  #logobar, #content { padding-inline: 1em; overflow-wrap: break-word; }
  table { display: block; overflow-x: auto; }
}
</style>`;

/** Puts beside the demo's page the manual that it searches, with a search box on each page. */
export function addManual(site: string): void {
  const manual = join(site, "manual");
  cpSync(packageFile("files"), join(site, "files"), { recursive: true });
  cpSync(NPM_MANUAL, manual, { recursive: true });
  cpSync("node_modules/npm/LICENSE", join(manual, "LICENSE.txt"));
  for (const page of readdirSync(manual, { recursive: true, encoding: "utf8" })) {
    const path = join(manual, page);
    if (!page.endsWith(".html")) continue;
    const html = readFileSync(path, "utf8")
      .replace("</head>", `${FOR_PHONES}$&`)
      .replace('<section id="content">', `$&${SEARCH_BOX}`);
    writeFileSync(path, html);
  }
}

/** Writes the bundle and the viewer, and says whether that worked. A run for keywords only prints nothing but faults. */
export async function indexManual(site: string, { keywordOnly }: { keywordOnly: boolean }): Promise<boolean> {
  const inkling = async (...args: string[]) => {
    const command = [
      packageFile("node/cli.js"),
      ...args,
      ...COPIES,
      ...(keywordOnly ? ["--keyword-only"] : []),
    ];
    const run = spawn(process.execPath, command, { stdio: keywordOnly ? "pipe" : "inherit" });
    const notes = run.stderr?.toArray();
    const [code] = await once(run, "exit");
    if (code !== 0) console.error((await notes)?.join("") ?? "");
    return code === 0;
  };
  return (
    (await inkling("index", site, "--no-config", "--glob", "manual/**/*.html")) &&
    inkling("viewer", `npm=${NPM_MANUAL}`, "--title", "npm's manual", "--out", join(site, "viewer"))
  );
}
