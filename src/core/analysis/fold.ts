/** Spaces, accents, vowel points, apostrophes and whatever cannot be seen. Й and ї are letters, and keep their marks. */
const IGNORED =
  /[\s\u0591-\u05c7\u064b-\u065f\u0670\u0640'’\p{DI}]|(?!(?<=и)\u0306|(?<=і)\u0308)[\u0300-\u036f]/gu;

/** Letters that Unicode does not decompose, though people type them either way. */
const PLAIN: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ى: "ي",
  ی: "ي",
  ک: "ك",
  "\u2010": "-",
};
const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
/** Arabic and Persian digits. Both rows start at a multiple of sixteen. */
const EASTERN_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;

/** A word without its case, accents and Unicode form. */
export function fold(text: string): string {
  if (/^[!-&(-~]+$/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(UNPLAIN, (letter) => PLAIN[letter]!)
    .replace(EASTERN_DIGIT, (digit) => String(digit.charCodeAt(0) % 16))
    .normalize("NFC");
}
