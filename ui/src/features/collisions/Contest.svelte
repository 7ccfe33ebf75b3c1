<!-- The copies of one name, the ways to settle it, and how two of them differ. -->
<script lang="ts">
  import { ask, type AgentId, type CollidingCopy, type Collision } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { confirm, prefer, rename, trash } from "../changes/actions";
  import Comparison from "./Comparison.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const {
    collision,
    agent,
    rule,
    canPrefer,
  }: { collision: Collision; agent: AgentId; rule: string; canPrefer: boolean } = $props();
  const copies = $derived(collision.copies);
  const hasWinner = $derived(copies.some(({ status }) => status === "shadowed"));
  let compared = $state(1);
  const left = $derived(copies[0]);
  const right = $derived(copies[compared] ?? copies[1]);

  async function keepBoth({ id }: CollidingCopy): Promise<void> {
    const detail = await app.attempt(ask({ ask: "detail", skill: id, copies: null }));
    if (detail) rename(workspace, detail, true);
  }

  function switchOffAllBut(winner: CollidingCopy): void {
    const others = copies.filter((copy) => copy !== winner).map(({ id }) => id);
    // Outside this project, the others have no such copy to give way to.
    const scope = winner.scope === "project" ? "project" : null;
    workspace.app.dialog = {
      kind: "scoped",
      title: t("Switch off the other copies in {agent}", { agent: workspace.nameOf(agent) }),
      confirm: t("Switch off"),
      intent: { do: "switch", skills: others, copies: "the-one-given", agents: [agent], on: false, scope },
    };
  }

  function link(copy: CollidingCopy, keep: CollidingCopy): void {
    confirm(workspace, t("Replace {path} with a link?", { path: copy.path }), t("Replace with a link"), {
      do: "replace-with-link",
      skill: copy.id,
      keep: keep.id,
    });
  }
</script>

<div class="page stack">
  <p class="dim">
    {rule}
    {canPrefer
      ? t("Using a copy switches off those that come before it.")
      : t("This agent switches all copies of a name together. To choose one, rename or remove the others.")}
  </p>
  {#if collision.hiddenWinner}
    <p class="note warn">
      <b><Sentence text={t("No copy of {name} reaches the prompt.", { name: collision.name })} /></b>
      {t("The winner is hidden from the model, yet it still takes the name and shadows the rest.")}
      {canPrefer ? t("Unhide it, rename a copy, or use another.") : t("Unhide it, or rename a copy.")}
    </p>
  {/if}
  {#each copies as copy, index (copy.id)}
    {const twin = $derived(copies[copy.identicalTo ?? -1])}
    {const wins = $derived(hasWinner && copy.status !== "shadowed")}
    <section class="card" aria-label={copy.path}>
      <div class="card-head line">
        <b class="source">{copy.source}</b>
        <button class="link path" onclick={() => workspace.showSkill(copy.id, agent)}>{copy.path}</button>
        <span class="end dim small source">{wins ? t("Wins") : ""}</span>
        <Tag mark={copy.status} />
      </div>
      <div class="choices line wrap">
        {#if canPrefer && !wins}<button class="button main" onclick={() => prefer(workspace, copy.id, agent)}>
            {t("Use this copy")}
          </button>{:else if canPrefer}<button class="button main" onclick={() => switchOffAllBut(copy)}>
            {t("Keep using this copy")}
          </button>{/if}
        <button class="button" onclick={() => keepBoth(copy)}>{t("Keep both, rename this")}</button>
        {#if twin}<button
            class="button"
            title={t("It is identical to {path}", { path: twin.path })}
            onclick={() => link(copy, twin)}
          >
            {t("Replace with a link")}
          </button>{/if}
        <button class="button" onclick={() => trash(workspace, [copy.id])}>{t("Move to the trash")}</button>
        {#if index > 0 && copy !== right}<button class="link end" onclick={() => (compared = index)}>
            {t("Compare")}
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
