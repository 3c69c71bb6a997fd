import type { Command } from "commander";
import prettyBytes from "pretty-bytes";
import { plural } from "../../core/util/plural.ts";
import { describeLeftOut, listLeftOut } from "../indexer/left-out.ts";
import { printable, terminal } from "../io/terminal.ts";
import { type ViewerOptions, writeViewer } from "../viewer/write-viewer.ts";
import { keepOption, wholeNumber, withBundleOptions } from "./arguments.ts";

/** The most that common static hosts take. */
const MAX_FILES = 20_000;

export function addViewer(program: Command): void {
  withBundleOptions(program.command("viewer"))
    .description("turn folders of HTML, Markdown or PDF into an offline documentation viewer")
    .argument("<folder...>", 'a set of documentation; "Title=folder" names it')
    .requiredOption("--out <dir>", "where to write the viewer")
    .option("--title <text>", "the viewer's name")
    .option("--exclude <pattern...>", "leave out these files or folders")
    .addOption(keepOption())
    .option("--list-dropped", "name each dropped page, with the reason")
    .option("--max-files <n>", "the most files that the host allows", wholeNumber(1, Infinity), MAX_FILES)
    .action(writeViewerOf);
}

async function writeViewerOf(
  folders: string[],
  { listDropped, ...options }: ViewerOptions & { listDropped?: boolean },
): Promise<void> {
  const { catalog, fileCount, leftOut } = await writeViewer(folders, options, terminal);
  const { app, sets, models } = catalog;
  const lines = [
    ...(listDropped ? listLeftOut(leftOut) : []),
    ...describeLeftOut(leftOut),
    `Wrote a viewer of ${plural(fileCount, "file")} to ${options.out}. A reader can save, for offline use:`,
    ...sets.map(
      ({ title, pageCount, bytes }) => `  ${title}: ${plural(pageCount, "page")}, ${prettyBytes(bytes)}`,
    ),
    `  the viewer itself: ${prettyBytes(app.bytes)}`,
    ...(models ? [`  the models, if wanted: ${prettyBytes(models.bytes)}`] : []),
    `\nTry it with: inkling serve ${options.out}`,
  ];
  console.log(printable(lines.join("\n")));
}
