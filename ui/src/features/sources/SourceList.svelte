<!-- Every source that skills here come from, by kind. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { SourceKind } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Long from "../../parts/Long.svelte";
  import { useFetching } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import SourceForm from "../install/SourceForm.svelte";
  import SourceRow from "./SourceRow.svelte";

  const fetching = useFetching();

  const KINDS: [SourceKind, string][] = [
    ["installed", t("Repositories and downloads")],
    ["clone", t("Git clones")],
    ["plugin", t("Plugins")],
    ["package", t("Packages")],
    ["managed", t("From an administrator")],
    ["own", t("Without a source")],
    ["library", t("Library")],
  ];
  const { children: progress }: { children: Snippet } = $props();
  const sources = live(() => ({ ask: "sources" }));
  const upstreams = $derived(new Map(fetching.upstreams.map((upstream) => [upstream.skill, upstream])));
</script>

<SourceForm />
{@render progress()}
<Loaded from={sources}>
  {#snippet children(all)}
    {#each KINDS as [kind, title] (kind)}
      {const alike = $derived(all.filter((source) => source.kind === kind))}
      {#if alike.length > 0}
        <section class="card" aria-label={title}>
          <div class="columns head small dim">
            <h2>{title}</h2>
            <span>{t("Skills")}</span><span title={t("In the agent that it costs most")}>
              {t("Tokens per request")}
            </span><span>{t("Uses")}</span>
            <span class="updates">{t("Updates")}</span><span>{t("On")}</span>
          </div>
          <Long items={alike}>
            {#snippet children(shown)}
              {#each shown as source (`${source.agent} ${source.key}`)}<SourceRow {source} {upstreams} />{/each}
            {/snippet}
          </Long>
        </section>
      {/if}
    {/each}
    {#if all.length === 0}<p class="dim">{t("No skills are here yet. Name a source above to install some.")}</p>{/if}
  {/snippet}
</Loaded>

<style>
  section :global(.columns) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 48px 88px 48px 148px 30px;
    gap: 12px;
    align-items: center;
    padding: 7px 14px;
  }
  section :global(.columns > span:not(.updates)) {
    text-align: end;
  }
  section :global(.updates) {
    padding-left: 16px;
  }
  .head {
    background: var(--side);
  }
  h2 {
    font-size: 13px;
    color: var(--text);
  }
  @media (max-width: 760px) {
    section :global(.columns) {
      grid-template-columns: 36px 72px 36px minmax(0, 1fr) 30px;
      gap: 2px 8px;
    }
    section :global(.columns > :first-child) {
      grid-column: 1 / -1;
    }
  }
</style>
