<!-- One installed skill against its source: what would change, and the conflicts to settle first. -->
<script lang="ts">
  import type { Settlement, UpdateState, Upstream } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import type { Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";

  const STATES: Record<UpdateState, [Mark, string]> = {
    current: ["listed", t("Up to date")],
    available: ["warning", t("Update available")],
    differs: ["warning", t("Differs from its source")],
    failed: ["unknown", t("Not checked")],
  };
  const { upstream, onupdate }: { upstream: Upstream; onupdate: (settled: Record<string, Settlement>) => void } =
    $props();
  const [mark, word] = $derived(STATES[upstream.state]);
  const ways = $state<Record<string, "mine" | "theirs" | "text">>({});
  const texts = $state<Record<string, string>>({});
  const conflicts = $derived(upstream.files.filter(({ conflict }) => conflict));

  function update(): void {
    const settled = conflicts.map(({ file, marked }): [string, Settlement] => {
      const way = ways[file] ?? "mine";
      return [file, way === "text" ? { text: texts[file] ?? marked ?? "" } : way];
    });
    onupdate(Object.fromEntries(settled));
  }
</script>

<section class="card" aria-label={upstream.name}>
  <div class="part line">
    <b class="fixed">{upstream.name}</b>
    <span class="path clip">{upstream.source}</span>
    <span class="end"></span><Tag {mark} {word} />
    {#if upstream.state === "available"}
      <button class="button" disabled={conflicts.some(({ file }) => !ways[file])} onclick={update}>
        {t("Update…")}
      </button>
    {/if}
  </div>
  {#if upstream.failure}<p class="part">{upstream.failure}</p>{/if}
  {#if upstream.state === "differs"}<p class="part dim">
      {t("The skills installer put it there, so update it with that installer.")}
    </p>{/if}
  {#each upstream.files as { file, rows, conflict, marked }, index (file)}
    <Disclosure startsOpen={conflict || index < 2}>
      {#snippet title()}<code>{file}</code>
        {#if conflict}<Tag mark="rejected" word="Conflict" />{/if}{/snippet}
      {#if conflict}
        <div class="part line wrap" role="radiogroup" aria-label={file}>
          <span>{t("You and the source both changed it.")}</span>
          <label class="line"><input type="radio" value="mine" bind:group={ways[file]} />{t("Keep mine")}</label>
          <label class="line"><input type="radio" value="theirs" bind:group={ways[file]} />{t("Take theirs")}</label>
          {#if marked !== null}<label class="line">
              <input type="radio" value="text" bind:group={ways[file]} />{t("Merge by hand")}
            </label>{/if}
        </div>
      {/if}
      {#if ways[file] === "text"}
        <div class="part">
          <textarea
            class="box"
            spellcheck="false"
            autocorrect="off"
            rows="14"
            aria-label={t("Merged text")}
            bind:value={() => texts[file] ?? marked, (text) => (texts[file] = text ?? "")}></textarea>
        </div>
      {:else if rows?.length}
        <Diff
          {rows}
          heads={[t("Yours"), conflict || upstream.state === "differs" ? t("At the source") : t("After the update")]}
        />
      {:else}
        <p class="part dim">{t("It has no lines of text to compare.")}</p>
      {/if}
    </Disclosure>
  {/each}
</section>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  [role="radiogroup"] {
    column-gap: 16px;
  }
  textarea {
    font: 11.5px/1.6 var(--mono);
  }
</style>
