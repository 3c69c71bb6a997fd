/** Names in code, as documentation and queries write them. */

/** With any sigil and qualifiers: `--dry-run`, `os.path.join`, `Json::Value::~Value`, `IOUtils#copy`. */
export const NAME = String.raw`(?:--?|[~$@.%\\])?[\p{L}_](?:[\p{L}\p{N}_$]|(?:::~?|->|\.-{0,2}|[-#])(?=[\p{L}\p{N}_]))*`;

/** Its qualifiers, and then the name itself. A decorator is the same with its `@` and without. */
export function stepsOfName(name: string): string[] {
  return name
    .replace(/^@/, "")
    .split(/(?<=.)(?:::|->|[.#])/)
    .filter(Boolean);
}

const WHOLE_NAME = new RegExp(String.raw`^(${NAME})(?: ?\(.*|[!?]|::|->|[.#])?$`, "su");
const QUALIFIED_BY_SPACE = new RegExp(String.raw`^(${NAME}) (${NAME})(?:\(.*)?$`, "su");
const DECLARATION =
  /^(?:class|struct|enum|trait|interface|module|fn|func|function|def|method|new|const) (?=\S+$)/;

/** The name that a query is, if it is nothing else: `IOUtils.copy(in, out)`, `class Path`, `str split`. */
export function nameInQuery(typed: string): string[] | undefined {
  const text = typed.trim().replace(DECLARATION, "");
  const [, ...names] = WHOLE_NAME.exec(text) ?? QUALIFIED_BY_SPACE.exec(text) ?? [];
  return names[0] ? names.flatMap(stepsOfName) : undefined;
}

/** Whether it could as well be a word of prose. */
export function isPlainWord(name: readonly string[]): boolean {
  return name.length === 1 && /^(\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+)$/u.test(name[0]!);
}
