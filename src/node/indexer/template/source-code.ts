/** Pages that only show a program's source, beside its documentation. */
import { groupBy } from "../../../core/util/maps.ts";
import { type Draft, type DraftLine, keptLines, lengthOf } from "./draft.ts";

const LINE_NUMBER = /^(l|line-?)?\d+$/i;
const MIN_LINES = 10;

/** Those with an anchor for each line, or one block with links to what it defines, and their like in the same folder. */
export function sourceCodeAmong(pages: readonly Draft[]): Draft[] {
  const folders = groupBy(pages, ({ id }) => /^[^/]*\/|/.exec(id)![0]);
  return [...folders.values()].flatMap((inFolder) => {
    const sure = new Set(inFolder.filter((page) => hasNumberedLines(page) || leadsToDocumentation(page)));
    return inFolder.filter(
      (page) => sure.has(page) || (2 * sure.size > inFolder.length && !!onlyBlockOf(page)),
    );
  });
}

function hasNumberedLines(page: Draft): boolean {
  const lines = keptLines(page);
  const numbersIn = ({ ids = [] }: DraftLine) => ids.filter((id) => LINE_NUMBER.test(id)).length;
  const numbers = lines.reduce((sum, line) => sum + numbersIn(line), 0);
  if (numbers < MIN_LINES || lines.some(({ level }) => level)) return false;
  const code = lines.filter((line) => line.code === "block" || numbersIn(line) > 0);
  // Verses and paragraphs of law are numbered too.
  const isCode =
    code.filter((line) => line.code === "block" || /[;{}=]|^#|\/[/*]/.test(line.text)).length >
    code.length / 3;
  const lineCount = code.reduce((sum, { text }) => sum + text.split("\n").length, 0);
  return isCode && 3 * numbers >= 2 * lineCount && 4 * lengthOf(code) >= lengthOf(lines);
}

function leadsToDocumentation(page: Draft): boolean {
  const { text = "", links = [] } = onlyBlockOf(page) ?? {};
  return (
    text.split("\n").length >= MIN_LINES &&
    links.some(({ path, anchor }) => anchor && path && path !== page.id)
  );
}

function onlyBlockOf(page: Draft): DraftLine | undefined {
  const lines = keptLines(page);
  const [block, other] = lines.filter(({ code }) => code === "block");
  return block && !other && block.text.length >= 0.8 * lengthOf(lines) ? block : undefined;
}
