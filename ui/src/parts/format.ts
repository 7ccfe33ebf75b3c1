import { locale, t } from "../words";

/** Both languages group digits alike. `toLocaleString` would take a millisecond each time. */
export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** Token counts are estimates, and should not look more exact than they are. */
export const roughly = (value: number): string => number(Number(value.toPrecision(2)));

/** "a, b and c". */
export const listed = (words: string[]): string =>
  new Intl.ListFormat(locale()).format(words).replace(/(\w)和(\w)/, "$1 和 $2");

export const when = (milliseconds: number): string =>
  new Date(milliseconds).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${roughly(bytes / 1000)} kB` : `${roughly(bytes / 1e6)} MB`;
}

export const skillCount = (total: number): string => t("{total, plural, one {# skill} other {# skills}}", { total });
export const andMore = (total: number): string => t("And {total, number} more.", { total });
