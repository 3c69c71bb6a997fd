/** `npm start`: serves the demo, first by keyword and then, once npm's manual is embedded, by meaning. */
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { DEFAULT_PORT } from "../../src/node/cli/serve.ts";
import { packageFile } from "../../src/node/io/package-files.ts";
import { listen, staticHost } from "../../src/node/io/static-host.ts";
import { addManual, indexManual } from "./assemble.ts";

// A copy, since any build empties dist.
const SITE = join(process.argv[2] ?? ".cache", "demo");

rmSync(SITE, { recursive: true, force: true });
cpSync(packageFile("demo"), SITE, { recursive: true });
addManual(SITE);
if (!(await indexManual(SITE, { keywordOnly: true }))) process.exit(1);

const files = staticHost(SITE);
const page = join(SITE, "index.html");
const plainPage = readFileSync(page, "utf8");
// A page that is opened meanwhile asks for this, and the answer tells it that the index is whole.
writeFileSync(page, plainPage.replace('id="workbench"', '$& data-awaits="prepared"'));
const host: RequestListener = (request, response) =>
  request.url === "/prepared" ? preparing.then(() => response.end()) : files(request, response);
const { url } = await listen(host, Number(process.env.PORT ?? DEFAULT_PORT)).catch(() => listen(host, 0));
console.log(
  `\nSearch npm's manual at ${url}\nKeyword search works now. Search by meaning is being prepared.\n`,
);
const preparing = indexManual(SITE, { keywordOnly: false });
const isWhole = await preparing;
writeFileSync(page, plainPage);
console.log(`\n${isWhole ? "All four stages are ready" : "Only keyword search is available"} at ${url}`);
