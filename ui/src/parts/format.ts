export const number = (value: number): string => value.toLocaleString("en");

/** "1 skill", "2 skills". */
export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

/** Token counts are estimates, and should not look more exact than they are. */
export const roughly = (value: number): string => number(Number(value.toPrecision(2)));

/** "a, b and c". */
export const listed = (words: string[]): string => new Intl.ListFormat("en-GB").format(words);

export const when = (milliseconds: number): string =>
  new Date(milliseconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${roughly(bytes / 1000)} kB` : `${roughly(bytes / 1e6)} MB`;
}

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

export const skillCount = (total: number): string => count(total, "skill");
export const andMore = (total: number): string => `And ${number(total)} more.`;
