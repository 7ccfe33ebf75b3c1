// The columns of the table by which its rows can be sorted.
import type { Row } from "../backend";
import { t } from "../words";
import type { FiguresByName } from "./by-name";

export type Column = "uses" | "last" | "tokens";
export interface Order {
  column: Column;
  isRising: boolean;
}

/** A click on a column's head sorts from the most, then from the least, and then by source again. */
export function nextOrder(order: Order | undefined, column: Column): Order | undefined {
  if (order?.column !== column) return { column, isRising: false };
  return order.isRising ? undefined : { column, isRising: true };
}

function valueOf(row: Row, column: Column, figures: FiguresByName): number {
  if (column === "tokens") return row.tokens;
  const { uses, last } = figures.get(row.name) ?? {};
  if (column === "uses") return uses ?? 0;
  return last ? Date.parse(last) : 0;
}

export function sorted(rows: Row[], { column, isRising }: Order, figures: FiguresByName): Row[] {
  const sign = isRising ? 1 : -1;
  return rows
    .map((row) => ({ row, value: sign * valueOf(row, column, figures) }))
    .sort((a, b) => a.value - b.value)
    .map(({ row }) => row);
}

export function titleOf({ column, isRising }: Order): string {
  if (column === "uses") return isRising ? t("Least used first") : t("Most used first");
  if (column === "last") return isRising ? t("Longest unused first") : t("Last used first");
  return isRising ? t("Cheapest first") : t("Costliest first");
}
