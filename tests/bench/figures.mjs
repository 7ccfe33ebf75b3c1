import { readdirSync, readFileSync } from "node:fs";

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values) => percentile(values, 0.5);

/** The proportional memory in MB, and the CPU time in ms, of all that the driver `pid` has started. */
export function usage(pid) {
  const total = { megabytes: 0, cpu: 0 };
  for (const other of readdirSync("/proc").filter((name) => /^\d+$/.test(name) && Number(name) !== pid)) {
    try {
      const fields = readFileSync(`/proc/${other}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
      if (fields[3] !== pid) continue;
      total.cpu += 10 * (fields[11] + fields[12]);
      total.megabytes += Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${other}/smaps_rollup`, "utf8"))[1]) / 1024;
    } catch {
      // It has just ended.
    }
  }
  return total;
}
