import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf } from "./cli.ts";

/** Makes a folder a project that has the built package among its dependencies. */
export function installPackage(project) {
  const manifest = readFileSync("package.json", "utf8");
  const installed = join(project, "node_modules/inkling-search");
  folderOf(
    { "package.json": '{ "type": "module" }', "node_modules/inkling-search/package.json": manifest },
    project,
  );
  for (const path of JSON.parse(manifest).files.filter((path) => path !== "dist/types"))
    cpSync(path, join(installed, path), { recursive: true });
  return project;
}
