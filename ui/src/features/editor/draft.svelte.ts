// One file being edited: the text on disk, the text as typed, and the ways between them.
import { asFailure, ask } from "../../backend";
import type { FieldValue, Handle, OpenFile, Unsaved } from "../../backend";
import { onPause } from "../../parts/on-pause";
import { oneAtATime } from "../../parts/one-at-a-time";
import type { App } from "../../state/app.svelte";
import { t } from "../../words";

/** The text goes to the backend when typing pauses for this long… */
export const PAUSE_MS = 200;
/** …and this often during typing that never pauses, which bounds what a crash can lose. */
export const LONGEST_WAIT_MS = 1000;

export class Draft {
  text = $state("");
  /** The text as of the last pause in typing. The preview and the checks follow this. */
  restedText = $state("");
  disk = $state.raw<OpenFile>();
  /** Why the file cannot be read, or was not saved. */
  failure = $state<string>();
  /** The file was open, and has been moved or deleted since. */
  isGone = $state(false);
  /** The hash of the version that the typed text grew from. */
  #base = $state("");
  /** Reads, saves and form edits take turns. */
  #queue = Promise.resolve();
  /** The unsaved text that the backend holds. */
  #kept: Unsaved | null = null;

  #pause = onPause(() => void this.#rest(), PAUSE_MS, LONGEST_WAIT_MS);

  isDirty = $derived(this.disk?.text != null && this.text !== this.disk.text);
  /** The file has changed on disk under unsaved text. */
  isInConflict = $derived(this.isDirty && this.disk?.hash !== this.#base);

  constructor(
    private readonly app: App,
    readonly skill: Handle,
    readonly file: string,
  ) {}

  /** It does without `isDirty`, which stops following the text once the editor has closed. */
  #keep = oneAtATime(async () => {
    const differs = this.disk?.text != null && this.text !== this.disk.text;
    const unsaved = differs ? { text: this.text, base: this.#base } : null;
    if (unsaved?.text === this.#kept?.text && unsaved?.base === this.#kept?.base) return;
    const answer = await this.app.attempt(ask({ ask: "keepUnsaved", skill: this.skill, file: this.file, unsaved }));
    if (answer !== undefined) this.#kept = unsaved;
  });

  #rest(): Promise<void> {
    this.#pause.cancel();
    this.restedText = this.text;
    return this.#keep();
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(work).catch((thrown: unknown) => {
      const { kind, message } = asFailure(thrown);
      this.isGone = kind === "gone" && this.disk !== undefined;
      this.failure = this.isGone ? undefined : message;
    });
    return this.#queue;
  }

  async #read(): Promise<void> {
    const disk = await ask({ ask: "openFile", skill: this.skill, file: this.file, masked: false });
    if (disk.text === null && (this.isDirty || disk.unsaved))
      throw t("The file on disk is no longer text. Yours is kept under Activity.");
    if (!this.disk && disk.unsaved) {
      this.text = disk.unsaved.text;
      this.#base = disk.unsaved.base;
    } else if (!this.isDirty || this.text === disk.text) {
      this.text = disk.text ?? "";
      this.#base = disk.hash;
    }
    if (!this.#pause.isWaiting()) this.restedText = this.text;
    this.#kept = disk.unsaved;
    this.disk = disk;
    this.isGone = false;
    this.failure = undefined;
    if (disk.unsaved && !this.isDirty) await this.#keep();
  }

  /** Catches up with the disk. Unsaved text is never replaced. */
  read(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  type(text: string): void {
    this.text = text;
    this.#pause.restart();
  }

  /** A change that comes whole, such as a fix, has no pause to wait for. */
  replace(text: string): void {
    this.text = text;
    void this.#rest();
  }

  setField(path: string[], value: FieldValue | null): Promise<void> {
    return this.#inTurn(async () => {
      const before = this.text;
      const after = await ask({ ask: "setField", text: before, path, value });
      if (this.text !== before) return;
      this.type(after);
      // The form shows its values from this.
      this.restedText = after;
    });
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      const { skill, file, text } = this;
      if (!this.isDirty || this.isInConflict) return;
      try {
        const { notes } = await ask({
          ask: "perform",
          intent: { do: "save-file", skill, file, text, base: this.#base },
        });
        this.app.tell(notes.map(({ message }) => message));
      } catch (thrown) {
        // Reading the other version turns this into a conflict, which shows both.
        if (asFailure(thrown).kind !== "changed") throw thrown;
      }
      await this.#read();
      // Whatever was typed during the save grew from what was saved.
      if (this.disk?.text === text) this.#base = this.disk.hash;
      await this.#rest();
    });
  }

  /** Makes the file again where it was, with the text in the editor. */
  saveBack(): Promise<void> {
    return this.#inTurn(async () => {
      const { skill, file, text } = this;
      const id = await ask({ ask: "keepUnsaved", skill, file, unsaved: { text, base: this.#base } });
      await ask({ ask: "perform", intent: { do: "save-back", id } });
      await this.#read();
      if (this.disk?.text === text) this.#base = this.disk.hash;
      await this.#rest();
    });
  }

  /** Ends a conflict, or drops the edits, by going on from the version on disk with this text. */
  goOnWith(text: string): void {
    this.#base = this.disk?.hash ?? "";
    this.replace(text);
  }

  /** Resolves once the typed text is safe. */
  async flushed(): Promise<void> {
    await this.#queue;
    if (this.disk) await this.#rest();
  }
}
