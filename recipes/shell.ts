import { execSync } from "node:child_process";

/** Runs a command that must succeed, with its output shown. */
export function run(command: string, cwd: string, env: NodeJS.ProcessEnv = {}): void {
  console.log(`\n$ ${command}`);
  execSync(command, { cwd, stdio: "inherit", env: { ...process.env, NO_UPDATE_NOTIFIER: "1", ...env } });
}
