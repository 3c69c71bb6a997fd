/** `npm start`: serves npm's manual with the search box, first by keyword and then, once embedded, by meaning. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_PORT, listen, staticHost } from "../cli/serve.ts";
import { packageFile } from "../package-files.ts";

const SITE = join(process.argv[2] ?? ".cache", "demo");
const MANUAL = join(SITE, "manual");
const SEARCH_BOX =
  '<script type="module" src="/inkling/widget.js"></script><p><inkling-search models="on"></inkling-search></p>';

async function index(...options: string[]): Promise<boolean> {
  const command = [packageFile("node/cli.js"), "index", SITE, "--glob", "manual/**/*.html", ...options];
  const output = options.length > 0 ? "ignore" : "inherit";
  const [code] = await once(
    spawn(process.execPath, command, { stdio: ["ignore", output, "inherit"] }),
    "exit",
  );
  return code === 0;
}

rmSync(SITE, { recursive: true, force: true });
cpSync(packageFile("demo"), SITE, { recursive: true });
cpSync("node_modules/npm/docs/output", MANUAL, { recursive: true });
for (const page of readdirSync(MANUAL, { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".html"),
)) {
  const path = join(MANUAL, page);
  writeFileSync(path, readFileSync(path, "utf8").replace('<section id="content">', `$&${SEARCH_BOX}`));
}

if (!(await index("--keyword-only"))) process.exit(1);
const host = staticHost(SITE);
const { url } = await listen(host, Number(process.env.PORT ?? DEFAULT_PORT)).catch(() => listen(host, 0));
console.log(
  `\nSearch npm's manual at ${url}\nKeyword search works now. Search by meaning is being prepared.\n`,
);
const outcome = (await index()) ? "All four stages are ready. Reload" : "Only keyword search is available at";
console.log(`\n${outcome} ${url}`);
