import { locale, t } from "../words";

/** Both languages group digits alike. `toLocaleString` would take a millisecond each time. */
export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

const roughly = (value: number): string => number(Number(value.toPrecision(2)));

export const when = (milliseconds: number): string =>
  new Date(milliseconds).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${roughly(bytes / 1000)} kB` : `${roughly(bytes / 1e6)} MB`;
}

export const distinct = (names: string[]): number => new Set(names).size;
export const skillCount = (total: number): string => t("{total, plural, one {# skill} other {# skills}}", { total });
export const copyCount = (total: number, differing = 0): string =>
  differing === 0
    ? t("{total} copies", { total })
    : t("{total} copies, {differing, plural, one {# differs} other {# differ}}", { total, differing });
export const andMore = (total: number): string => t("And {total, number} more.", { total });

export const day = (time: string): string => new Date(time).toLocaleDateString(locale(), { dateStyle: "medium" });

const DAY = 86_400_000;

/** "today", "3 days ago", "last month". */
export function ago(time: string, now = Date.now()): string {
  const midnight = (milliseconds: number): number => new Date(milliseconds).setHours(0, 0, 0, 0);
  const days = Math.max(0, Math.round((midnight(now) - midnight(Date.parse(time))) / DAY));
  const words = new Intl.RelativeTimeFormat(locale(), { numeric: "auto" });
  if (days < 14) return words.format(-days, "day");
  if (days < 60) return words.format(-Math.floor(days / 7), "week");
  return days < 730 ? words.format(-Math.floor(days / 30), "month") : words.format(-Math.floor(days / 365), "year");
}

/** "just now", "10 minutes ago", and from a day on as `ago` has it. */
export function since(time: number, now: number): string {
  const minutes = Math.max(0, Math.floor((now - time) / 60_000));
  const words = new Intl.RelativeTimeFormat(locale(), { numeric: "auto" });
  if (minutes === 0) return t("just now");
  if (minutes < 60) return words.format(-minutes, "minute");
  return now - time < DAY ? words.format(-Math.floor(minutes / 60), "hour") : ago(new Date(time).toISOString(), now);
}

/** How much of a budget is needed, in percent. Any excess shows as more than 100. */
export const share = ({ needed, limit }: { needed: number; limit: number }): number =>
  Math.ceil((100 * needed) / limit);

/** A file's name, with any character spelt out that would hide or turn a part of it. */
export const spelt = (name: string): string =>
  name.replace(/[\p{Cf}\p{Cc}]/gu, (one) => `<U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`);
