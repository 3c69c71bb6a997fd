import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of these programs that is on the path. */
export function onPath(...names: string[]): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

export function runProgram(program: string, ...args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  execFileSync(program, args, { env, stdio: ["ignore", "ignore", "inherit"] });
}

/** Does nothing on another system, or for another user than root. */
export function installOnDebian(packages: string[]): void {
  if (packages.length === 0 || process.getuid?.() !== 0 || !existsSync("/etc/debian_version")) return;
  console.log(`Installing ${packages.join(", ")}.`);
  runProgram("apt-get", "update", "-qq");
  runProgram("apt-get", "install", "-y", "-qq", "--no-install-recommends", ...packages);
}

/** Where these packages of Debian 12 put them. */
export const MANUALS = {
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
  "git-doc": "/usr/share/doc/git-doc",
};

/** A test that needs what a contributor's machine lacks is skipped there. In CI it runs, and so fails. */
export function shouldRun(isInstalled: boolean): boolean {
  return isInstalled || !!process.env.CI;
}
