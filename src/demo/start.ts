/** `npm start`: serves the demo, first by keyword and then, once npm's manual is embedded, by meaning. */
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_PORT, listen, staticHost } from "../cli/serve.ts";
import { packageFile } from "../package-files.ts";
import { addManual, indexManual } from "./assemble.ts";

// A copy, since any build empties dist.
const SITE = join(process.argv[2] ?? ".cache", "demo");

rmSync(SITE, { recursive: true, force: true });
cpSync(packageFile("demo"), SITE, { recursive: true });
addManual(SITE);
if (!(await indexManual(SITE, { keywordOnly: true }))) process.exit(1);

const host = staticHost(SITE);
const { url } = await listen(host, Number(process.env.PORT ?? DEFAULT_PORT)).catch(() => listen(host, 0));
console.log(
  `\nSearch npm's manual at ${url}\nKeyword search works now. Search by meaning is being prepared.\n`,
);
const isWhole = await indexManual(SITE, { keywordOnly: false });
console.log(
  `\n${isWhole ? "All four stages are ready. Reload" : "Only keyword search is available at"} ${url}`,
);
