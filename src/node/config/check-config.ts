import * as checks from "../../core/checks.ts";
import { type Config, MAX_TIME_BUDGET } from "../../core/config.ts";
import { LINK_STYLES } from "../../core/documents/addresses.ts";
import { KEPT_KINDS } from "../../core/documents/document.ts";
import { POOLINGS } from "../../core/inference/card.ts";

const text = checks.stringThat("a string that is not empty", (value) => value.trim() !== "");
const boolean = checks.rule("true or false", (value) => typeof value === "boolean");

function oneOrMore(item: checks.Rule): checks.Rule {
  return (name, value) => (Array.isArray(value) ? checks.listOf(item, 1) : item)(name, value);
}

function recordOf(item: checks.Rule): checks.Rule {
  return (name, value) => {
    checks.anyObject(name, value);
    for (const [key, each] of Object.entries(value as object)) {
      text(`A key of ${name}`, key);
      item(`${name}[${JSON.stringify(key)}]`, each);
    }
  };
}

const RULES: Record<keyof Config, checks.Rule> = {
  site: text,
  output: text,
  glob: text,
  exclude: checks.listOf(text),
  content: text,
  skip: text,
  keep: checks.listOf(checks.oneOf(KEPT_KINDS)),
  listDropped: boolean,
  linkStyle: checks.oneOf(LINK_STYLES),
  versions: (name, value) => typeof value === "boolean" || recordOf(oneOrMore(checks.anyString))(name, value),
  synonyms: checks.listOf(checks.listOf(text, 2)),
  boosts: recordOf(checks.aboveZero),
  pins: recordOf(oneOrMore(text)),
  keywordOnly: boolean,
  fromDisk: boolean,
  timeBudget: checks.numberThat(
    `a number of seconds above 0 and up to ${MAX_TIME_BUDGET}`,
    (value) => value > 0 && value <= MAX_TIME_BUDGET,
  ),
  language: checks.languageTag,
  embedder: text,
  reranker: (name, value) => value === false || text(name, value),
  queryPrefix: checks.anyString,
  passagePrefix: checks.anyString,
  pooling: checks.oneOf(POOLINGS),
  cache: text,
  sharedModels: (name, value) =>
    checkOptions(name, value, { folder: text, url: text }, `${name}.`, ["folder", "url"]),
};

/** Pagefind's names for our options, in the form of `plain`. */
const PAGEFIND_NAMES = new Map<string, keyof Config>([
  ["outputpath", "output"],
  ["outputsubdir", "output"],
  ["rootselector", "content"],
  ["excludeselectors", "skip"],
  ["forcelanguage", "language"],
  ["keepindexurl", "linkStyle"],
]);

/** A key whose value is `undefined` is left out, so that it can come from an unset variable. */
export function checkConfig(value: unknown): Config {
  checkOptions("The configuration", value, RULES);
  return Object.fromEntries(Object.entries(value as object).filter(([, each]) => each !== undefined));
}

function checkOptions(
  name: string,
  value: unknown,
  rules: Record<string, checks.Rule>,
  path = "",
  required?: string[],
): void {
  checks.anyObject(name, value);
  const unknown = (key: string) => notAnOption(key, Object.keys(rules), path);
  checks.checkFields(value as object, rules, { nameOf: (key) => path + key, required, unknown });
}

function notAnOption(unknown: string, known: readonly string[], path: string): string {
  const plain = (key: string) => key.toLowerCase().replace(/[^a-z]/g, "");
  const meant = known.find(
    (key) =>
      key === PAGEFIND_NAMES.get(plain(unknown)) ||
      plain(key).replace(/s$/, "") === plain(unknown).replace(/s$/, ""),
  );
  const advice = meant ? `Did you mean "${path}${meant}"?` : `The options are ${known.join(", ")}.`;
  return `"${path}${unknown}" is not an option. ${advice}`;
}
