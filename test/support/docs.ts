import { readdirSync, readFileSync } from "node:fs";
import markdownIt from "markdown-it";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export function tokensOf(path, type) {
  const blocks = markdownIt({ html: true }).parse(readFileSync(path, "utf8"), {});
  return blocks.flatMap((block) => [block, ...(block.children ?? [])]).filter((token) => token.type === type);
}

export const BLOCKS = PAGES.flatMap((path) =>
  tokensOf(path, "fence").map(({ info, content }) => ({ path, lang: info, text: content.trimEnd() })),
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
