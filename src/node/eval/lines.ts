import { badInput, messageOf } from "../../core/errors.ts";

/** Reads the object on each line that is not blank. */
export function parseJsonLines<Value>(
  path: string,
  text: string,
  read: (fields: Record<string, unknown>) => Value,
): Value[] {
  const parse = (line: string) => {
    if (!/^\{.*\}$/s.test(line)) throw new Error("Each line must be one whole JSON object.");
    return read(JSON.parse(line));
  };
  const values: Value[] = [];
  for (const [at, line] of text.split(/\r\n?|\n/).entries())
    if (line.trim()) values.push(atLine(path, at + 1, () => parse(line.trim())));
  if (values.length === 0) throw badInput(`${path} is empty.`);
  return values;
}

/** Says where a failure was. */
export function atLine<Value>(path: string, line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw badInput(`${path}, line ${line}: ${messageOf(error)}`, error);
  }
}
