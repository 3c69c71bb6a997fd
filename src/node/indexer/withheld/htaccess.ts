/** Who may read a file, by Apache's `.htaccess` files. */
import picomatch from "picomatch";
import { attempt } from "../../../core/util/attempt.ts";

interface Block {
  /** Which of the folder's files it is for. All of them, without this. */
  isFor?(name: string): boolean;
  /** Its access directives, in lower case and with single spaces. */
  directives: string[];
}

/** Whether a `.htaccess` closes a file of this name to the public, opens it, or says nothing of it. */
export function htaccessRules(
  text: string,
): (name: string) => { isClosed: boolean; isNamed: boolean } | undefined {
  const blocks = blocksOf(text);
  return (name) => {
    const block = blocks.findLast(
      ({ isFor, directives }) => directives.length > 0 && (isFor?.(name) ?? true),
    );
    return block && { isClosed: closes(block.directives), isNamed: !!block.isFor };
  };
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [{ directives: [] }];
  // A block that is for no visitor's request is `undefined`.
  const open: (Block | undefined)[] = [blocks[0]];
  for (const line of text.replace(/\\\r?\n/g, " ").split(/[\r\n]+/)) {
    const [, tag, argument = ""] = /^\s*<(\/?\w+)\s*(.*)>/.exec(line) ?? [];
    const kind = tag?.toLowerCase();
    const outer = open.at(-1);
    if (!kind) {
      const directive = line.trim().toLowerCase().split(/\s+/).join(" ");
      if (/^(require|allow|deny|order|satisfy) /.test(directive)) outer?.directives.push(directive);
    } else if (kind.startsWith("/")) {
      if (open.length > 1) open.pop();
    } else if (kind === "files" || kind === "filesmatch") {
      const block = { isFor: nameTest(argument, kind === "filesmatch"), directives: [] };
      blocks.push(block);
      open.push(outer && block);
    } else {
      const isForGet = !kind.startsWith("limit") || /\bGET\b/.test(argument) === (kind === "limit");
      // What an expression decides cannot be known from the files.
      open.push(isForGet && !/^(if|else|elseif|requirenone)$/.test(kind) ? outer : undefined);
      if (kind === "requireall") open.at(-1)?.directives.push("require all of");
    }
  }
  return blocks;
}

function nameTest(argument: string, isRegex: boolean): (name: string) => boolean {
  const [, tilde, , pattern = ""] = /^(~\s*)?(["']?)(.*?)\2\s*$/.exec(argument) ?? [];
  if (!isRegex && !tilde) return picomatch(pattern || "/", { dot: true });
  const regex = attempt(
    () =>
      new RegExp(
        pattern.replace(/\(\?i(:|\))/g, (_, end) => (end === ":" ? "(?:" : "")),
        "i",
      ),
  );
  return (name) => !!regex?.test(name);
}

function closes(directives: readonly string[]): boolean {
  const has = (directive: string) => directives.includes(directive);
  const demands = directives.filter((each) => /^require (?!not |all (granted|of))/.test(each));
  const needsLogin = demands.length > 0 && (has("require all of") || !has("require all granted"));
  const isDeniedLast = directives.some((each) => /^order (allow ?, ?deny|mutual-failure)/.test(each));
  const isDenied = isDeniedLast
    ? has("deny from all") || !has("allow from all")
    : has("deny from all") && !has("allow from all");
  return has("satisfy any") ? needsLogin && isDenied : needsLogin || isDenied;
}
