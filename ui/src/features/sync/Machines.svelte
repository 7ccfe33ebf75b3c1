<!-- The home against the place that it shares with other machines. -->
<script lang="ts">
  import { returnFocus } from "../../parts/focus";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import ChoosePlace from "./ChoosePlace.svelte";
  import Differences from "./Differences.svelte";

  const workspace = useWorkspace();
  const { syncing } = workspace;

  const place = $derived(workspace.overview?.syncWith);
  let isChoosing = $state(false);

  let title = $state<HTMLElement>();

  // Most buttons here go with what they settle.
  $effect(() => {
    void [place, isChoosing, syncing.status, syncing.isRunning];
    returnFocus(document.querySelector("[name=place]") ?? title ?? null);
  });

  async function stop(): Promise<void> {
    await workspace.set({ set: "stop-syncing" });
    syncing.forget();
  }
</script>

<h2 class="title" tabindex="-1" bind:this={title}>{t("Other machines")}</h2>
{#if !place || isChoosing}
  <ChoosePlace suggestion={place ?? ""} ondone={() => (isChoosing = false)} />
{:else}
  <div class="line wrap">
    <code class="clip">{place}</code>
    {#if syncing.status?.differences.length === 0 && !syncing.failure}<Tag mark="listed" word={t("In sync")} />{/if}
    <span class="line end">
      <button class="button" onclick={() => (isChoosing = true)}>{t("Choose another place…")}</button>
      <button class="button" onclick={stop}>{t("Stop syncing")}</button>
    </span>
  </div>
  <label class="line">
    <input
      type="checkbox"
      name="by-itself"
      checked={workspace.overview?.syncByItself}
      onchange={({ currentTarget }) => workspace.set({ set: "sync-by-itself", on: currentTarget.checked })}
    />{t("Sync automatically, at start and after changes")}
  </label>
  {#if syncing.failure}<p class="note bad" role="alert"><Sentence text={syncing.failure} /></p>{/if}
  {#if syncing.status}<Differences status={syncing.status} canDecide />{/if}
{/if}
