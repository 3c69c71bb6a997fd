/** The name of the index for a language tag: `pt` for `pt_BR`. Only traditional Chinese is kept apart, as `zh-TW`. */
export function languageKey(tag: string): string | undefined {
  const [, primary, rest] = /^([a-z]{2,3})((?:[-_][a-z\d]{1,8}){0,6})$/.exec(tag.trim().toLowerCase()) ?? [];
  return primary === "zh" && /^.(hant|tw|hk|mo)\b/.test(rest!) ? "zh-TW" : primary;
}
