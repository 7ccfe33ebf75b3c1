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

export function t(english: string, values?: Record<string, string | number | null | undefined>): string {
  const message = catalogue[english] ?? english;
  if (!values) return message;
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

/** Marks where a value starts and ends. No text has it, since it is no character. */
const SEAM = "\uFFFF";

/** Chinese has a space beside Latin letters and digits, and none between its own characters. */
function spaced(text: string): string {
  return text
    .replace(/(\p{sc=Han}) *\uFFFF[ \uFFFF]*(?=\p{sc=Han})/gu, "$1")
    .replace(/(\p{sc=Han})\uFFFF+(?=[a-z\d])|([a-z\d])\uFFFF+(?=\p{sc=Han})/giu, "$1$2 ")
    .replaceAll(SEAM, "");
}
