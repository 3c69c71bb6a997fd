import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export function tokensOf(path, type) {
  const [marked, found] = [new Marked(), []];
  marked.walkTokens(
    marked.lexer(readFileSync(path, "utf8")),
    (token) => void (token.type === type && found.push(token)),
  );
  return found;
}

export const BLOCKS = PAGES.flatMap((path) =>
  tokensOf(path, "code").map(({ lang, text }) => ({ path, lang, text })),
);
export const blockOf = (path, lang) =>
  BLOCKS.find((block) => block.path === path && block.lang === lang).text;

const lines = BLOCKS.filter(({ lang }) => lang === "sh").flatMap(
  ({ text }) => text.match(/^inkling .*?(?= +#|$)/gm) ?? [],
);
/** Each command that the docs show, and its arguments. */
export const commands = [...new Set(lines)].map((line) => [
  line,
  line
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replaceAll('"', "")),
]);
