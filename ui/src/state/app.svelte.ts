// What the whole window shares, whichever project it shows.
import { asFailure, ask } from "../backend";
import type { Change } from "../backend";
import { oneAtATime } from "../parts/one-at-a-time";
import type { Dialog } from "./dialog";

interface Toast {
  lines: string[];
  failed: boolean;
  /** What has just been done or undone. */
  change?: Change;
  /** Resolves once the cause of the failure has gone. */
  retry?: () => Promise<unknown>;
}

const ZOOMS = [50, 67, 80, 90, 100, 110, 125, 150, 175, 200];

const passes = (work: () => Promise<unknown>): Promise<boolean> =>
  work().then(
    () => true,
    () => false,
  );

export class App {
  /** What the user is being asked. */
  dialog = $state.raw<Dialog>();
  toast = $state.raw<Toast>();
  /** In percent. */
  zoom = 100;
  #keptZoom = 100;
  /** The widths that the user has given the panes. */
  panes = $state<Partial<Record<string, number>>>({});

  /** Runs `work`, and tells the user if it fails. `retry` must change nothing. */
  async attempt<T>(work: Promise<T>, retry?: Toast["retry"]): Promise<T | undefined> {
    try {
      return await work;
    } catch (thrown) {
      // A retry that passes even now, as a preview does on a full disk, cannot tell when the cause has gone.
      const canTell = retry !== undefined && !(await passes(retry));
      this.toast = { lines: [asFailure(thrown).message], failed: true, retry: canTell ? retry : undefined };
      return undefined;
    }
  }

  /** After a success. It shows notes that need no answer, if there are any. */
  tell(lines: string[]): void {
    if (lines.length > 0) this.toast = { lines, failed: false };
    else this.dropFailure();
  }

  /** It joins the notes that have just been told. */
  announce(change: Change): void {
    this.toast = {
      lines: this.toast?.failed === false && !this.toast.change ? this.toast.lines : [],
      failed: false,
      change,
    };
  }

  /** After a change on the disk, which may have removed the cause of the failure that is shown. */
  async recheck(): Promise<void> {
    const toast = this.toast;
    if (!toast?.retry || this.dialog) return;
    const isGone = await passes(toast.retry);
    if (isGone && this.toast === toast) this.toast = undefined;
  }

  startAt(zoom: number): void {
    this.zoom = this.#keptZoom = zoom;
  }

  /** A step of 0 goes back to the actual size. */
  zoomBy(step: -1 | 0 | 1): Promise<void> {
    const further = step > 0 ? ZOOMS.find((zoom) => zoom > this.zoom) : ZOOMS.filter((zoom) => zoom < this.zoom).at(-1);
    this.zoom = step === 0 ? 100 : (further ?? this.zoom);
    return this.#keepZoom();
  }

  #keepZoom = oneAtATime(async () => {
    const percent = this.zoom;
    const keep = (percent: number): Promise<null> => ask({ ask: "set", setting: { set: "zoom", percent } });
    const isKept = (await this.attempt(keep(percent), () => keep(this.#keptZoom))) !== undefined;
    if (isKept) this.#keptZoom = percent;
    else this.zoom = this.#keptZoom;
  });

  dropFailure(): void {
    if (this.toast?.failed) this.toast = undefined;
  }

  resize = async (pane: string, width: number | undefined): Promise<void> => {
    this.panes[pane] = width;
    await this.attempt(ask({ ask: "set", setting: { set: "pane", pane, width: width ?? null } }));
  };
}
