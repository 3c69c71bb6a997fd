/** Part of `npm run lint`. */
import { readdirSync, readFileSync } from "node:fs";
import { problemsIn } from "./imports.ts";

const paths = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) =>
  /\.tsx?$/.test(path),
);
const problems = problemsIn(
  new Map(paths.map((path) => [path.replaceAll("\\", "/"), readFileSync(`src/${path}`, "utf8")])),
);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
