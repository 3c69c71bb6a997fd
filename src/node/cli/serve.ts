import type { Command } from "commander";
import { wholeNumber } from "./arguments.ts";

export const DEFAULT_PORT = 4600;

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve a site to this machine")
    .argument("<site>")
    .option("--port <n>", "0 takes any free port", wholeNumber(0, 65535), DEFAULT_PORT)
    .action(async (site: string, { port }: { port: number }) => {
      const { listen, staticHost } = await import("../io/static-host.ts");
      console.log(`Serving ${site} at ${(await listen(staticHost(site), port)).url}`);
    });
}
