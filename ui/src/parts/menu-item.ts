export interface MenuItem {
  label: string;
  /** A path, shown under the label. */
  hint?: string;
  run: () => unknown;
}
