import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { parse as parseToml } from "smol-toml";
import { attempt } from "../../util/attempt.ts";
import { isPlainObject } from "../metadata.ts";

export interface FrontMatter {
  /** Where the Markdown after it starts. */
  end: number;
  title?: string;
  isDraft: boolean;
}

/** YAML between `---`, or TOML between `+++`. */
const FENCED =
  /^\ufeff?(?:[ \t]*[\r\n])*(---|\+\+\+)[ \t]*(?=[\r\n])(.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])/s;
/** A line that starts a field, as against one that goes on with it. */
const FIELD_START = /^(?=[^\s#\]}-])/m;
const FIELD = /^(?:["']?[\p{L}\p{N}_$.-]+["']?[ \t]*[:=]|\[)/u;

/** What stands between fences at the top and is not a list of fields is Markdown between two rules. */
export function frontMatterOf(markdown: string): FrontMatter {
  const [whole = "", fence, text = ""] = FENCED.exec(markdown) ?? [];
  const fields = text.trim() ? fieldsOf(text, fence === "+++" ? parseToml : parseYaml) : {};
  if (!fields) return { end: 0, isDraft: false };
  const named = new Map(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
  const says = (key: string, pattern: RegExp) => pattern.test(scalarOf(named.get(key)) ?? "");
  return {
    end: whole.length,
    title: scalarOf(named.get("title"))?.trim() || undefined,
    isDraft:
      ["draft", "private"].some((key) => says(key, /^(true|yes|on)$/i)) ||
      ["published", "publish"].some((key) => says(key, /^(false|no|off)$/i)) ||
      says("status", /^draft$/i),
  };
}

/** Every scalar stays a string, so that the title 1.10 is not 1.1. */
function parseYaml(text: string): unknown {
  return load(text, { schema: FAILSAFE_SCHEMA });
}

function fieldsOf(text: string, parse: (text: string) => unknown): object | undefined {
  const whole = attempt(() => parse(text));
  if (isPlainObject(whole)) return whole;
  // One faulty field, such as a title with a colon, must not hide that the page is a draft.
  const fields = text.split(FIELD_START).filter((field) => !/^[\s#]/.test(field));
  if (fields.length === 0 || !fields.every((field) => FIELD.test(field))) return undefined;
  const parsed = fields.map((field) => attempt(() => parse(field)) ?? Object.fromEntries([asWritten(field)]));
  return Object.fromEntries(parsed.filter(isPlainObject).flatMap(Object.entries));
}

function asWritten(field: string): [key: string, value: string] {
  const [key = ""] = field.split(/[:=]/, 1);
  return [key.trim(), field.slice(key.length + 1)];
}

function scalarOf(value: unknown): string | undefined {
  return typeof value === "object" || value === undefined ? undefined : String(value);
}
