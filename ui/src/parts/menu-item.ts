export interface MenuItem {
  label: string;
  /** A path, shown under the label. */
  hint?: string;
  /** What it does, where the label could be taken for another item's. */
  meaning?: string;
  run: () => unknown;
}
