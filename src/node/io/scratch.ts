import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Lends a command an empty folder, which is removed however the work ends, even by Ctrl-C. */
export async function withScratch<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  let folder: string | undefined;
  const remove = () => {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    process.off("exit", remove);
    // A write that is under way may add a file.
    if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  const interrupt = (signal: NodeJS.Signals) => {
    remove();
    // Rather than exit, so that a calling shell sees the signal and stops too.
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  process.on("exit", remove);
  try {
    folder = mkdtempSync(join(tmpdir(), "inkling-"));
    return await work(folder);
  } finally {
    remove();
  }
}
