import { badInput } from "../../core/errors.ts";
import { type SearchOptions, settle } from "../../core/pipeline/options.ts";

const asText = (text: string) => text;
const asList = (text: string) => text.split("+");
/** Anything else is passed on as it is, for the pipeline to refuse. */
const asNumber = (text: string) => (text && Number.isFinite(Number(text)) ? Number(text) : text);
const asBoolean = (text: string) => {
  if (text === "true" || text === "false") return text === "true";
  throw badInput(`"${text}" must be true or false.`);
};

const READERS = {
  preset: asText,
  retrievers: asList,
  fusion: asText,
  k: asNumber,
  alpha: asNumber,
  candidates: asNumber,
  holdExact: asBoolean,
  dropFaint: asBoolean,
  rerankDepth: asNumber,
  rerankPassages: asText,
  rerankOrder: asText,
  verbatim: asBoolean,
  languages: (text) => (text === "all" ? text : asList(text)),
  "weights.<list>": asNumber,
  "filter.<key>": asList,
} satisfies Record<string, (text: string) => unknown>;

/** Reads search options from the command line: `classic`, or `k=60,weights.meaning=2`. A word alone is a preset. */
export function parseSettings(text: string): SearchOptions {
  const options: Record<string, unknown> = {};
  for (const setting of text.split(",")) {
    const [, name, inner, value] = /^\s*(?:(\w+)(?:\.([^=]+))?\s*=)?(.*)$/s.exec(setting)!;
    const key = name ?? "preset";
    const [, read] =
      Object.entries(READERS).find(([known]) => (inner ? known.startsWith(`${key}.`) : known === key)) ?? [];
    if (!read) {
      throw badInput(`"${setting}" sets none of ${Object.keys(READERS).join(", ")}.`);
    }
    const given = read(value!.trim());
    options[key] = inner ? { ...(options[key] as object), [inner]: given } : given;
  }
  settle({}, options);
  return options;
}
