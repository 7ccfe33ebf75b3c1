import type { SyncStatus } from "../../backend";
import { since } from "../../parts/format";
import { needsTheUser } from "../../state/syncing.svelte";
import { t } from "../../words";

/** How the home stands against its place, in one line. */
export function summary({ place, seenAt, differences, remarks }: SyncStatus, now: number): string {
  const waiting = differences.filter(needsTheUser).length;
  const plugins = differences.filter(({ kind }) => kind === "plugin").length;
  if (waiting > 0) {
    return t("Not in sync with {place}: {total, plural, one {# skill waits} other {# skills wait}}", {
      place,
      total: waiting,
    });
  }
  if (differences.length > plugins) {
    return t("{total, plural, one {# change} other {# changes}} to sync with {place}", {
      place,
      total: differences.length - plugins,
    });
  }
  const time = since(seenAt, now);
  const total = plugins + remarks.length;
  if (total === 0) return t("In sync with {place}, {time}", { place, time });
  return t("In sync with {place}, {time}, apart from {total, plural, one {# thing} other {# things}}", {
    place,
    time,
    total,
  });
}
