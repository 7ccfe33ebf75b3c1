// Puts one case to a real agent.
import { comparable } from "./answer.mjs";
import { shares, summary } from "./many.mjs";
import { madeBy } from "./setup.mjs";
import { withTree } from "./tree.mjs";

/** The case with the agent's answer of today. The agent is asked about a fresh copy of what the setup left. */
export async function recorded(agent, testCase) {
  const { ask, listingOf, program } = await import(`./agents/${agent}.mjs`);
  const result = { ...testCase };
  if (testCase.setup) result.made = await madeBy(program, testCase);
  return withTree(result, async (place) => {
    const { skills, listing } = await ask(place);
    if (testCase.many) {
      const sent = listing ?? (await listingOf?.(place, skills));
      if (!sent) throw new Error("the agent sent no listing");
      const loaded = skills.map(({ name }) => name);
      return { ...result, got: summary(shares(testCase.many, sent, loaded)) };
    }
    const unique = new Set(skills.map((skill) => JSON.stringify(comparable(skill, place.root))));
    result.skills = [...unique].sort().map((line) => JSON.parse(line));
    // Other agents' listings hold their bundled skills' text, which is theirs and not ours to store.
    if (agent === "pi") result.listing = listing.replaceAll(place.root, "$ROOT");
    return result;
  });
}
