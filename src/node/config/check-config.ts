import { languageKey } from "../../core/analysis/language-tags.ts";
import { DROPPED_KINDS } from "../../core/documents/html/html.ts";
import { isPlainObject } from "../../core/documents/metadata.ts";
import { check, InklingError } from "../../core/errors.ts";
import { type Config, LINK_STYLES, MAX_TIME_BUDGET } from "./config.ts";

/** Throws unless the value, which is known by this name, is right. */
type Rule = (name: string, value: unknown) => void;

const rule =
  (expected: string, isFine: (value: unknown) => boolean): Rule =>
  (name, value) =>
    check(name, value, isFine(value), expected);

const anyString = rule("a string", (value) => typeof value === "string");
const text = rule("a string that is not empty", (value) => typeof value === "string" && value.trim() !== "");
const boolean = rule("true or false", (value) => typeof value === "boolean");

function oneOf(choices: readonly unknown[]): Rule {
  return rule(`one of ${choices.join(", ")}`, (value) => choices.includes(value));
}

function listOf(item: Rule, fewest = 0): Rule {
  return (name, value) => {
    const expected = fewest > 0 ? `a list of at least ${fewest}` : "a list";
    check(name, value, Array.isArray(value) && value.length >= fewest, expected);
    for (const [at, each] of (value as unknown[]).entries()) item(`${name}[${at}]`, each);
  };
}

function oneOrMore(item: Rule): Rule {
  return (name, value) => (Array.isArray(value) ? listOf(item, 1) : item)(name, value);
}

function recordOf(item: Rule): Rule {
  return (name, value) => {
    check(name, value, isPlainObject(value), "an object");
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
  boosts: recordOf(rule("a number above 0", (value) => Number.isFinite(value) && (value as number) > 0)),
  pins: recordOf(oneOrMore(text)),
  keywordOnly: boolean,
  fromDisk: boolean,
  timeBudget: rule(
    `a number of seconds above 0 and up to ${MAX_TIME_BUDGET}`,
    (value) => typeof value === "number" && value > 0 && value <= MAX_TIME_BUDGET,
  ),
  language: rule(
    "a language tag, such as en or pt-BR",
    (value) => typeof value === "string" && !!languageKey(value),
  ),
  embedder: text,
  reranker: (name, value) => value === false || text(name, value),
  queryPrefix: anyString,
  passagePrefix: anyString,
  cache: text,
  sharedModels(name, value) {
    check(name, value, isPlainObject(value), "an object");
    const given = value as Record<string, unknown>;
    checkKeys(given, ["folder", "url"], `${name}.`);
    for (const key of ["folder", "url"]) text(`${name}.${key}`, given[key]);
  },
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
  check("The configuration", value, isPlainObject(value), "an object");
  checkKeys(value as object, Object.keys(RULES));
  const given = Object.entries(value as object).filter(([, each]) => each !== undefined);
  for (const [key, each] of given) RULES[key as keyof Config](key, each);
  return Object.fromEntries(given);
}

function checkKeys(object: object, known: readonly string[], path = ""): void {
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const plain = (key: string) => key.toLowerCase().replace(/[^a-z]/g, "");
  const meant = known.find(
    (key) =>
      key === PAGEFIND_NAMES.get(plain(unknown)) ||
      plain(key).replace(/s$/, "") === plain(unknown).replace(/s$/, ""),
  );
  const advice = meant ? `Did you mean "${path}${meant}"?` : `The options are ${known.join(", ")}.`;
  throw new InklingError("bad-input", `"${path}${unknown}" is not an option. ${advice}`);
}
