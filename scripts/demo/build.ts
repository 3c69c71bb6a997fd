/** Makes dist/demo a whole site. With `--keyword-only` that needs no model, and takes seconds. */
import { packageFile } from "../../src/node/io/package-files.ts";
import { addManual, indexManual } from "./assemble.ts";

const site = packageFile("demo");
addManual(site);
if (!(await indexManual(site, { keywordOnly: process.argv.includes("--keyword-only") }))) process.exit(1);
