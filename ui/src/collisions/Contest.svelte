<!-- The copies of one name, the ways to settle it, and how two of them differ. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { ask, type AgentId, type CollidingCopy, type Collision } from "../backend";
  import { confirm, prefer, rename, trash } from "../changes/actions";
  import Tag from "../parts/Tag.svelte";
  import Comparison from "./Comparison.svelte";

  const {
    collision,
    agent,
    rule,
    canPrefer,
  }: { collision: Collision; agent: AgentId; rule: string; canPrefer: boolean } = $props();
  const copies = $derived(collision.copies);
  const hasWinner = $derived(copies.some(({ status }) => status === "shadowed"));
  let compared = $state(1);
  const [left, right] = $derived([copies[0], copies[compared] ?? copies[1]]);

  async function keepBoth({ id }: CollidingCopy): Promise<void> {
    const detail = await app.attempt(ask({ ask: "detail", skill: id }));
    if (detail) rename(detail, true);
  }

  function link(copy: CollidingCopy, keep: CollidingCopy): void {
    confirm(`Replace ${copy.path} with a link?`, "Replace with a link", {
      do: "replace-with-link",
      skill: copy.id,
      keep: keep.id,
    });
  }
</script>

<div class="page stack">
  <p class="dim">
    {rule}{canPrefer
      ? ""
      : " Its switch hits every copy of a name, so the way to choose is to rename or remove the others."}
  </p>
  {#if collision.hiddenWinner}
    <p class="note warn">
      <b>No copy of {collision.name} reaches the prompt.</b> The winner is hidden from the model, yet it still takes the
      name and shadows the rest. Unhide it, rename a copy{canPrefer ? ", or use another" : ""}.
    </p>
  {/if}
  {#each copies as copy, index (copy.id)}
    {const twin = $derived(copies[copy.identicalTo ?? -1])}
    {const wins = $derived(hasWinner && copy.status !== "shadowed")}
    <section class="card" aria-label={copy.path}>
      <div class="card-head line">
        <b class="source">{copy.source}</b>
        <button class="link path" onclick={() => app.showSkill(copy.id, agent)}>{copy.path}</button>
        <span class="end dim small source">{wins ? "Wins" : ""}</span>
        <Tag mark={copy.status} />
      </div>
      <div class="choices line wrap">
        {#if canPrefer && !wins}<button class="button main" onclick={() => prefer(copy.id, agent)}>
            Use this copy
          </button>{/if}
        <button class="button" onclick={() => keepBoth(copy)}>Keep both, rename this</button>
        {#if twin}<button class="button" title="It is identical to {twin.path}" onclick={() => link(copy, twin)}>
            Replace with a link
          </button>{/if}
        <button class="button" onclick={() => trash([copy.id])}>Move to the trash</button>
        {#if index > 0 && copy !== right}<button class="link end" onclick={() => (compared = index)}>
            Compare
          </button>{/if}
      </div>
    </section>
  {/each}
  {#if left && right}<Comparison left={left.id} right={right.id} heads={[left.path, right.path]} />{/if}
</div>

<style>
  .source {
    flex: none;
  }
  .choices {
    padding: 10px 14px;
  }
</style>
