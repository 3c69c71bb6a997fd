import { badInput, messageOf } from "../../core/errors.ts";

/** Parses each line that is not blank. */
export function parseLines<Value>(
  path: string,
  text: string,
  parse: (line: string, isFirst: boolean) => Value,
): Value[] {
  const values: Value[] = [];
  for (const [at, line] of text.split(/\r\n?|\n/).entries())
    if (line.trim()) values.push(atLine(path, at + 1, () => parse(line, values.length === 0)));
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
