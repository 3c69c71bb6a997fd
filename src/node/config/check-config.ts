import {
  aboveZero,
  anyObject,
  anyString,
  checkFields,
  languageTag,
  listOf,
  numberThat,
  oneOf,
  type Rule,
  rule,
  stringThat,
} from "../../core/checks.ts";
import { type Config, MAX_TIME_BUDGET } from "../../core/config.ts";
import { LINK_STYLES } from "../../core/documents/addresses.ts";
import { DROPPED_KINDS } from "../../core/documents/html/html.ts";

const text = stringThat("a string that is not empty", (value) => value.trim() !== "");
const boolean = rule("true or false", (value) => typeof value === "boolean");

function oneOrMore(item: Rule): Rule {
  return (name, value) => (Array.isArray(value) ? listOf(item, 1) : item)(name, value);
}

function recordOf(item: Rule): Rule {
  return (name, value) => {
    anyObject(name, value);
    for (const [key, each] of Object.entries(value as object)) {
      text(`A key of ${name}`, key);
      item(`${name}[${JSON.stringify(key)}]`, each);
    }
  };
}

const RULES: Record<keyof Config, Rule> = {
  site: text,
  output: text,
  glob: text,
  exclude: listOf(text),
  content: text,
  skip: text,
  keep: listOf(oneOf(DROPPED_KINDS)),
  listDropped: boolean,
  linkStyle: oneOf(LINK_STYLES),
  versions: (name, value) => typeof value === "boolean" || recordOf(oneOrMore(anyString))(name, value),
  synonyms: listOf(listOf(text, 2)),
  boosts: recordOf(aboveZero),
  pins: recordOf(oneOrMore(text)),
  keywordOnly: boolean,
  fromDisk: boolean,
  timeBudget: numberThat(
    `a number of seconds above 0 and up to ${MAX_TIME_BUDGET}`,
    (value) => value > 0 && value <= MAX_TIME_BUDGET,
  ),
  language: languageTag,
  embedder: text,
  reranker: (name, value) => value === false || text(name, value),
  queryPrefix: anyString,
  passagePrefix: anyString,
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
  rules: Record<string, Rule>,
  path = "",
  required?: string[],
): void {
  anyObject(name, value);
  const unknown = (key: string) => notAnOption(key, Object.keys(rules), path);
  checkFields(value as object, rules, { nameOf: (key) => path + key, required, unknown });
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
