// What the whole window shares, whichever project it shows.
import { asFailure, ask } from "../backend";
import type { Dialog } from "./dialog";

export class App {
  /** What the user is being asked. */
  dialog = $state.raw<Dialog>();
  toast = $state.raw<{ lines: string[]; failed: boolean }>();
  /** The widths that the user has given the panes. */
  panes = $state<Partial<Record<string, number>>>({});

  /** Runs `work`, and tells the user if it fails. */
  async attempt<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (thrown) {
      this.toast = { lines: [asFailure(thrown).message], failed: true };
      return undefined;
    }
  }

  /** After a success. It shows notes that need no answer, if there are any. */
  tell(lines: string[]): void {
    if (lines.length > 0) this.toast = { lines, failed: false };
    else this.dropFailure();
  }

  dropFailure(): void {
    if (this.toast?.failed) this.toast = undefined;
  }

  resize = async (pane: string, width: number | undefined): Promise<void> => {
    this.panes[pane] = width;
    await this.attempt(ask({ ask: "set", setting: { set: "pane", pane, width: width ?? null } }));
  };
}
