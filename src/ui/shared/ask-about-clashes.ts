import { plural } from "inkling-search/internal";
import type { Clash, Resolution } from "./add-files.ts";
import { askToChoose } from "./confirm.tsx";

const NAMED_PATHS = 4;
const RESOLUTIONS = { action: "replace", alternative: "keep-both", decline: "skip" } as const;

/** Asks one question for all the new files that have the names of stored ones. */
export async function askAboutClashes(clashes: Clash[]): Promise<Resolution> {
  const effect = (verb: string, paths: string[]) =>
    paths.length > 0 ? `Replacing ${verb} ${plural(paths.length, "file")}: ${firstOf(paths)}.` : [];
  const choice = await askToChoose({
    title:
      clashes.length === 1
        ? `You already have a different “${clashes[0]!.name}”`
        : `${clashes.length} of these have the names of files that you already have`,
    detail: [
      effect(
        "overwrites",
        clashes.flatMap(({ changed }) => changed),
      ),
      effect(
        "removes",
        clashes.flatMap(({ removed }) => removed),
      ),
    ]
      .flat()
      .join("\n"),
    action: "Replace",
    alternative: "Keep both",
    decline: "Skip",
  });
  return RESOLUTIONS[choice];
}

function firstOf(paths: readonly string[]): string {
  const more = paths.length - NAMED_PATHS;
  return paths.slice(0, NAMED_PATHS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
