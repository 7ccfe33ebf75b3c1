// What the user has decided about the conflicts of updates. It outlives the page, and a new check.
import type { FileUpdate, Handle, Piece, Resolution } from "../backend";

export type Side = "mine" | "theirs";

/** The decisions on one file. They hold only for the conflict that they were made on. */
interface Merge {
  conflict: string;
  /** By the piece's index. A file without lines has one, at 0. */
  sides: Partial<Record<number, Side>>;
  isByHand: boolean;
  text?: string;
  /** What was merged by hand before the file or its source changed again. */
  outdated?: string;
}

const keyOf = (skill: Handle, { file }: FileUpdate): string => JSON.stringify([skill, file]);
const conflictOf = ({ pieces, rows }: FileUpdate): string => JSON.stringify(pieces.length ? pieces : rows);

/** The indexes that need a side. */
export function disputes({ pieces }: FileUpdate): number[] {
  if (pieces.length === 0) return [0];
  return pieces.flatMap(({ kind }, index) => (kind === "disputed" ? [index] : []));
}

/** With markers around what has no side yet. */
export function joined(pieces: Piece[], sides: Merge["sides"]): string {
  const texts = pieces.map((piece, index) => {
    if (piece.kind === "agreed") return piece.text;
    const side = sides[index];
    return side ? piece[side] : `<<<<<<< ours\n${piece.mine}=======\n${piece.theirs}>>>>>>> theirs\n`;
  });
  return texts.join("");
}

export class Merges {
  #all = $state.raw<Partial<Record<string, Merge>>>({});

  of(skill: Handle, file: FileUpdate): Merge {
    const kept = this.#all[keyOf(skill, file)];
    const conflict = conflictOf(file);
    if (kept?.conflict === conflict) return kept;
    return { conflict, sides: {}, isByHand: false, outdated: kept?.text ?? kept?.outdated };
  }

  change(skill: Handle, file: FileUpdate, change: Partial<Merge>): void {
    this.#all = { ...this.#all, [keyOf(skill, file)]: { ...this.of(skill, file), ...change } };
  }

  /** By file. Missing until every conflict in all of them is decided. */
  settlements(skill: Handle, files: FileUpdate[]): Record<string, Resolution> | undefined {
    const all: Record<string, Resolution> = {};
    for (const file of files.filter(({ conflict }) => conflict)) {
      const settlement = this.settlement(skill, file);
      if (!settlement) return undefined;
      all[file.file] = settlement;
    }
    return all;
  }

  /** Missing until every conflict in the file is decided. */
  settlement(skill: Handle, file: FileUpdate): Resolution | undefined {
    const { sides, isByHand, text } = this.of(skill, file);
    const byHand = text ?? joined(file.pieces, sides);
    if (isByHand) return /^(<{7} ours|>{7} theirs)/m.test(byHand) ? undefined : { text: byHand };
    const chosen = disputes(file).map((index) => sides[index]);
    if (chosen.includes(undefined)) return undefined;
    return chosen.every((side) => side === chosen[0]) ? chosen[0] : { text: joined(file.pieces, sides) };
  }
}
