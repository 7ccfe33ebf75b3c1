<!-- One agent's verdict, its cause, the other copies of the name, and what would change it. -->
<script lang="ts">
  import { openInEditor, type Detail, type Verdict } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Diff from "../../parts/Diff.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { MARKS } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { offers } from "../changes/offers";

  const app = useApp();
  const workspace = useWorkspace();

  const GLIMPSE = 3;
  const { detail, verdict }: { detail: Detail; verdict: Verdict } = $props();
  const winner = $derived(
    verdict.status === "shadowed" ? verdict.namesakes.find(({ status }) => status !== "shadowed") : undefined,
  );
  const heads: [string, string] = $derived([t("In use · {path}", { path: winner?.path }), t("This copy")]);
  const differences = live(() => winner && { ask: "compare", left: winner.id, right: detail.id });
  const buttons = $derived(
    offers(workspace, detail, verdict).filter(({ action }) => action !== "unhide" || !detail.page?.hidden),
  );
  const isPlain = $derived(buttons.every(({ action }) => action === "switch-off" || action === "switch-plugin-off"));
  const settings = $derived(verdict.cause?.file);
</script>

<div class="card">
  <div class="verdict line {MARKS[verdict.status ?? 'unseen'].tone}">
    <p><b><Sentence text={verdict.headline} /></b> <Sentence text={verdict.cause?.text ?? verdict.through} /></p>
    <span class="end"></span>
    {#if settings}<button class="link" onclick={() => app.attempt(openInEditor(settings))}>
        {t("Open that file")}
      </button>{/if}
    {#each isPlain ? buttons : [] as offer (offer.action)}<button class="link" onclick={onFirstClick(offer.run)}>
        {offer.action === "switch-off" ? t("Switch off") : offer.label}
      </button>{/each}
  </div>
  {#each verdict.warnings as warning, index (index)}
    <div class="part line"><Tag mark="warning" word={warning.tag} /><span><Sentence text={warning.text} /></span></div>
  {/each}
  {#each verdict.namesakes.slice(0, 8) as other (other.id)}
    <div class="part line">
      <span class="dim label">
        {other === winner
          ? t("The winner")
          : other.status === "shadowed" && !winner
            ? t("It wins over")
            : t("Same name")}
      </span>
      <button class="link path" onclick={() => workspace.showSkill(other.id)}>{other.path}</button>
      <span class="end"></span><Tag mark={other.status} />
    </div>
  {/each}
  {#if winner?.status === "hidden" || (verdict.status === "hidden" && verdict.namesakes.some(({ status }) => status === "shadowed"))}
    <p class="part">{t("The winner is hidden but still holds the name, so neither copy reaches the prompt.")}</p>
  {/if}
  {#if !isPlain}
    <div class="part line wrap">
      {#each buttons as offer, index (offer.action)}<button
          class={["button", { main: index === 0 }]}
          onclick={onFirstClick(offer.run)}
        >
          {offer.label}
        </button>{/each}
      {#if winner && differences.value?.length}
        <button
          class="link end"
          onclick={() => (app.dialog = { kind: "compare", left: winner.id, right: detail.id, heads })}
        >
          {t("Full comparison")}
        </button>
      {/if}
    </div>
  {/if}
  {#if winner && differences.value}
    {const rows = $derived(differences.value[0]?.rows)}
    {#if differences.value.length === 0}
      <p class="part dim">{t("The two copies are identical.")}</p>
    {:else if rows}
      <div class="glimpse"><Diff rows={rows.filter(({ changed }) => changed).slice(0, GLIMPSE)} {heads} /></div>
    {/if}
  {/if}
</div>

<style>
  .verdict {
    padding: 10px 14px;
    align-items: baseline;
    overflow-wrap: anywhere;
  }
  .part {
    padding: 8px 14px;
  }
  .part,
  .glimpse {
    border-top: 1px solid var(--line);
  }
  .label {
    flex: none;
  }
  .ok {
    background: var(--side);
  }
  .bad {
    background: var(--bad-bg);
  }
  .shadow {
    background: var(--shadow-bg);
  }
  .hide {
    background: var(--hide-bg);
  }
  .off {
    background: var(--off-bg);
  }
</style>
