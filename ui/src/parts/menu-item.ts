export interface MenuItem {
  label: string;
  /** A path, shown under the label. */
  hint?: string;
  /** What it does, where the label could be taken for another item's. */
  meaning?: string;
  /** At the end of its line. */
  figure?: string;
  /** For one of several choices: whether it is in force. */
  isOn?: boolean;
  run: () => unknown;
}
