<!-- Where a skill goes, and who will read it there. -->
<script lang="ts">
  import type { AgentId, Handle, RootChoice } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";

  const workspace = useWorkspace();

  let {
    roots,
    agent,
    installing = false,
    value = $bindable(),
  }: { roots: RootChoice[]; installing?: boolean; agent: AgentId | null; value: Handle | undefined } = $props();
  const readers = $derived(roots.find(({ root }) => root === value)?.readers ?? []);

  $effect.pre(() => {
    const own = roots.find(({ installsFor, madeFor }) => (installing ? installsFor : madeFor).includes(agent ?? ""));
    value ??= (own ?? roots.find(({ readers }) => agent === null || readers.includes(agent)))?.root;
  });
</script>

<label class="field">
  <span>{t("Folder")}</span>
  <select class="box" name="root" bind:value>
    {#each roots as { root, title, path } (root)}<option value={root}><Sentence text={title} /> · {path}</option>{/each}
  </select>
  <span class="dim small">{t("Read by {agents}.", { agents: listed(readers.map((id) => workspace.nameOf(id))) })}</span>
</label>
