// The ticks by which the user includes what a change leaves out.
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { LeftOutSkill, ShownExtra } from "../../backend";
import { toggle } from "../../parts/toggle";
import { t } from "../../words";

export class Inclusions {
  #ids = new SvelteSet<string>();
  /** As they were when left out. A skill that is included is no longer reported, and its tick must stay in sight. */
  #skills = new SvelteMap<string, LeftOutSkill>();

  get ids(): string[] {
    return [...this.#ids];
  }

  has(ids: string[]): boolean {
    return ids.every((id) => this.#ids.has(id));
  }

  toggle(skill: LeftOutSkill, ids: string[]): void {
    const wasTicked = this.has(ids);
    for (const id of ids) this.#ids[wasTicked ? "delete" : "add"](id);
    if (Object.values(skill.choices).some((own = []) => this.has(own))) this.#skills.set(skill.name, skill);
    else this.#skills.delete(skill.name);
  }

  toggleOne(id: string): void {
    toggle(this.#ids, id);
  }

  wants({ id, is_ticked }: ShownExtra): boolean {
    return this.#ids.has(id) || (is_ticked && !this.#ids.has(`not:${id}`));
  }

  answer({ id }: ShownExtra, isTicked: boolean): void {
    this.#ids.delete(isTicked ? `not:${id}` : id);
    this.#ids.add(isTicked ? id : `not:${id}`);
  }

  /** Those that are left out and those that are ticked. A tick moves no row. */
  among(leftOut: LeftOutSkill[]): LeftOutSkill[] {
    const merged = leftOut.map((skill) => ({
      ...skill,
      choices: { ...this.#skills.get(skill.name)?.choices, ...skill.choices },
    }));
    const included = [...this.#skills.values()]
      .filter(({ name }) => !leftOut.some((skill) => skill.name === name))
      .map((skill) => ({ ...skill, reason: t("If not ticked: {reason}", { reason: skill.reason }) }));
    const rank = ({ choices }: LeftOutSkill): number => (Object.keys(choices).length > 0 ? 0 : 1);
    return [...merged, ...included].sort((one, other) => rank(one) - rank(other) || (one.name < other.name ? -1 : 1));
  }
}
