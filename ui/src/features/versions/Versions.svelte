<!-- A skill's versions, of which any two can be compared. -->
<script lang="ts">
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { forget, restore } from "./actions";
  import MergeOffer from "./MergeOffer.svelte";
  import VersionDiff from "./VersionDiff.svelte";

  const workspace = useWorkspace();

  const NAMED = 5;
  const { skill }: { skill: number } = $props();
  const answer = live(() => ({ ask: "versions", skill }));
  const numbers = $derived(answer.value?.versions.map(({ version }) => version) ?? []);
  const group = $props.id();
  let chosen = $state<{ left?: number; right?: number }>({});
  const left = $derived(numbers.find((number) => number === chosen.left) ?? numbers.at(-2));
  const right = $derived(numbers.find((number) => number === chosen.right) ?? numbers.at(-1));
  const named = (files: string[]): string => files.slice(0, NAMED).join(", ") + (files.length > NAMED ? ", …" : "");
</script>

<Loaded from={answer}>
  {#snippet children(all)}
    {#if all && all.versions.length > 0}
      {#if all.isOwned}
        <p class="note">
          {t("It belongs to a plugin or a package, so its changes are noted and its files are not kept.")}
        </p>
      {/if}
      <MergeOffer of={all} />
      <Long items={[...all.versions].reverse()}>
        {#snippet children(shown)}
          <table class="rows" aria-label={t("Versions")}>
            {#if numbers.length > 1}
              <thead class="dim small">
                <tr>
                  <th class="tight">{t("From")}</th><th class="tight">{t("To")}</th><th>{t("Version")}</th><td></td>
                </tr>
              </thead>
            {/if}
            <tbody>
              {#each shown as { version, at, summary, not_kept, current } (version)}
                <tr>
                  {#if numbers.length > 1}
                    <td class="tight">
                      <input
                        type="radio"
                        name="{group}-left"
                        aria-label={t("Compare from version {version}", { version })}
                        checked={left === version}
                        onchange={() => (chosen.left = version)}
                      />
                    </td>
                    <td class="tight">
                      <input
                        type="radio"
                        name="{group}-right"
                        aria-label={t("Compare to version {version}", { version })}
                        checked={right === version}
                        onchange={() => (chosen.right = version)}
                      />
                    </td>
                  {/if}
                  <th>
                    <b>{version}</b>
                    <Sentence text={summary} /> <span class="dim small">{when(at)}</span>
                    {#if not_kept.length > 0 && !all.isOwned}
                      <p class="dim small">
                        {t("Too large or unreadable, and not kept: {files}", { files: named(not_kept) })}
                      </p>
                    {/if}
                  </th>
                  <td class="tight">
                    {#if current}
                      <span class="dim small">{t("On the disk")}</span>
                    {:else if !all.isOwned}
                      <button
                        class="link"
                        aria-label={t("Restore version {version}…", { version })}
                        onclick={() => restore(workspace, all.name, [{ skill, version, file: null }])}
                      >
                        {t("Restore…")}
                      </button>
                    {/if}
                  </td>
                </tr>
              {/each}
            </tbody>
          </table>
        {/snippet}
      </Long>
      {#if left !== undefined && right !== undefined}<VersionDiff of={all} {left} {right} />{/if}
      <p><button class="link" onclick={() => forget(workspace, all)}>{t("Erase its versions…")}</button></p>
    {:else}
      <p class="note">{t("No version of it is kept.")}</p>
    {/if}
  {/snippet}
</Loaded>

<style>
  table.rows :is(td, th) {
    vertical-align: top;
  }
  input {
    display: block;
    margin-top: 2px;
  }
</style>
