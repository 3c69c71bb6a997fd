import { fileURLToPath } from "node:url";

/** The path of a built file. This module is two folders below the package's root in the build, and one in src/. */
export function packageFile(path: string): string {
  const root = import.meta.url.endsWith(".ts") ? "../dist/" : "../";
  return fileURLToPath(new URL(root + path, import.meta.url));
}
