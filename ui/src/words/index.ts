// The window's words. English stands in the code, in ICU's syntax, and is the key to `zh-CN.json`.
import { IntlMessageFormat } from "intl-messageformat";
import type { Language } from "../backend";

let current: Language = "en";
let catalogue: Record<string, string> = {};
const formats = new Map<string, IntlMessageFormat>();

export const locale = (): string => (current === "zh-CN" ? current : "en-GB");

/** What has been drawn stays as it is, so the window is drawn anew after this. */
export async function setLocale(language: Language): Promise<void> {
  if (language === current) return;
  catalogue = language === "zh-CN" ? (await import("./zh-CN.json")).default : {};
  current = language;
  document.documentElement.lang = language;
  formats.clear();
}

/** The values that name a skill, a set or a file. */
const NAME_SLOTS = new Set(["name", "file", "path", "folder", "plugin", "origin", "place"]);

export function t(english: string, given?: Record<string, string | number | null | undefined>): string {
  const message = catalogue[english] ?? english;
  if (!given) return message;
  const values = { ...given };
  for (const [slot, value] of Object.entries(given)) {
    if (NAME_SLOTS.has(slot) && typeof value === "string" && !value.includes("\u2068")) values[slot] = code(value);
  }
  const format = formats.get(message) ?? new IntlMessageFormat(message, locale(), undefined, { ignoreTag: true });
  formats.set(message, format);
  if (current !== "zh-CN") return format.format(values) as string;
  const fenced = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "string" ? SEAM + value + SEAM : value,
  ]);
  return spaced(format.format(Object.fromEntries(fenced)) as string);
}

/** "A, B and C". */
export function listed(words: string[]): string {
  const list = new Intl.ListFormat(locale());
  return current === "zh-CN" ? spaced(list.format(words.map((word) => SEAM + word + SEAM))) : list.format(words);
}

/** The first few, and a count of the others. */
export const some = (words: string[]): string =>
  listed(words.length > 4 ? [...words.slice(0, 3), t("{total} more", { total: words.length - 3 })] : words);

/** Puts the marks around a name that the core puts around those in its own sentences. They are invisible. */
export const code = (name: string): string => `\u2068${name}\u2069`;

/** The words and the marked names of a sentence, in turns. */
export const piecesOf = (sentence: string): string[] => sentence.split(/\u2068([^\u2068\u2069]*)\u2069/);

/** Marks where a value starts and ends. No text has it, since it is no character. */
const SEAM = "\uFFFF";

/** Chinese has a space beside Latin letters and digits, and none between its own characters. */
function spaced(text: string): string {
  return text
    .replace(/(\p{sc=Han}) *\uFFFF[ \uFFFF]*(?=\p{sc=Han})/gu, "$1")
    .replace(/(\p{sc=Han})\uFFFF+(?=\u2068?[a-z\d])|([a-z\d]\u2069?)\uFFFF+(?=\p{sc=Han})/giu, "$1$2 ")
    .replaceAll(SEAM, "");
}
