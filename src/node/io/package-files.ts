import { fileURLToPath } from "node:url";

/** The path of a built file. Built, this module is in dist/node/. */
export function packageFile(path: string): string {
  const root = import.meta.url.endsWith(".ts") ? "../../../dist/" : "../";
  return fileURLToPath(new URL(root + path, import.meta.url));
}
