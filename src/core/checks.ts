/** Rules for what callers pass in. They are ours rather than a schema library's, since visitors download them. */
import { languageKey } from "./analysis/language-tags.ts";
import { isPlainObject } from "./documents/metadata.ts";
import { badInput, check } from "./errors.ts";

/** Throws unless the value, which is known by this name, is right. */
export type Rule = (name: string, value: unknown) => void;

export function rule(expected: string, isValid: (value: unknown) => boolean): Rule {
  return (name, value) => check(name, value, isValid(value), expected);
}

export function stringThat(expected: string, isValid: (value: string) => boolean): Rule {
  return rule(expected, (value) => typeof value === "string" && isValid(value));
}

export function numberThat(expected: string, isValid: (value: number) => boolean): Rule {
  return rule(expected, (value) => typeof value === "number" && isValid(value));
}

export const anyString = stringThat("a string", () => true);
export const anyObject = rule("an object", isPlainObject);
export const languageTag = stringThat("a language tag, such as en or pt-BR", (tag) => !!languageKey(tag));
export const aboveZero = numberThat("a number above 0", (value) => value > 0 && value < Infinity);

/** Infinity counts as one. */
export function wholeNumber(min: number): Rule {
  return numberThat(`a whole number from ${min} up`, (value) => value >= min && Math.floor(value) === value);
}

export function oneOf(choices: readonly unknown[]): Rule {
  return rule(`one of ${choices.join(", ")}`, (value) => choices.includes(value));
}

export function listOf(item: Rule, fewest = 0): Rule {
  return (name, value) => {
    const expected = fewest > 0 ? `a list of at least ${fewest}` : "a list";
    check(name, value, Array.isArray(value) && value.length >= fewest, expected);
    for (const [at, each] of (value as unknown[]).entries()) item(`${name}[${at}]`, each);
  };
}

interface FieldOptions {
  nameOf?(key: string): string;
  required?: readonly string[];
  /** The message for a key that has no rule. Without it, such a key is passed over. */
  unknown?(key: string): string;
}

/** Checks each field of an object that is required or is not `undefined`. */
export function checkFields(
  object: object,
  rules: Record<string, Rule>,
  { nameOf = String, required = [], unknown }: FieldOptions = {},
): void {
  for (const key of new Set([...Object.keys(object), ...required])) {
    const value = Reflect.get(object, key);
    if (!Object.hasOwn(rules, key)) {
      if (unknown) throw badInput(unknown(key));
    } else if (value !== undefined || required.includes(key)) rules[key]!(nameOf(key), value);
  }
}

/** A copy without the fields that are `null` or `undefined`. */
export function withoutUnset<Given extends object>(object: Given): Given {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value != null)) as Given;
}
