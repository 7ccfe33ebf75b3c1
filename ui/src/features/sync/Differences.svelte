<!-- All in which the home differs from its place, with what needs the user first, and what does not travel. -->
<script lang="ts">
  import type { DifferenceKind, SyncStatus } from "../../backend";
  import { useApp, useWorkspace } from "../../state/context";
  import { needsTheUser } from "../../state/syncing.svelte";
  import { t } from "../../words";
  import Arrivals from "../changes/Arrivals.svelte";
  import NamedRows from "./NamedRows.svelte";
  import Question from "./Question.svelte";

  const app = useApp();
  const { syncing } = useWorkspace();

  const { status, canDecide }: { status: SyncStatus; canDecide: boolean } = $props();
  const GROUPS: [DifferenceKind, string][] = [
    ["incoming", t("Comes to this machine")],
    ["outgoing", t("Goes to the others")],
  ];
  const of = (wanted: DifferenceKind): SyncStatus["differences"] =>
    status.differences.filter(({ kind }) => kind === wanted);
  const waiting = $derived(status.differences.filter(needsTheUser));
  const arrivals = $derived(
    status.differences
      .filter((one) => one.new.points.length > 0 && (one.kind === "incoming" || !canDecide))
      .map(({ name, new: news }) => ({ ...news, name, is_first: false, choice: null, is_held: false })),
  );
  let copied = $state<string>();

  function include(name: string): void {
    app.dialog = {
      kind: "warn",
      title: t("Include {name}?", { name }),
      text: t("Its keys and private files are copied to {place}, where anyone with access can read them.", {
        place: status.place,
      }),
      confirm: t("Include it"),
      run: () => syncing.run({ include: [name] }),
    };
  }

  async function copy(text: string): Promise<void> {
    await app.attempt(navigator.clipboard.writeText(text).then(() => (copied = text)));
  }
</script>

{#if canDecide}
  {#each waiting as difference (`${difference.id} ${difference.kind}`)}
    <Question {difference} oninclude={() => include(difference.name)} />
  {/each}
{:else}
  <NamedRows title={t("Will need your decision")} rows={waiting} />
{/if}
<Arrivals {arrivals} />
{#each GROUPS as [kind, title] (kind)}<NamedRows {title} rows={of(kind)} />{/each}
{#if status.sources.length > 0}
  <div>
    <p class="dim">{t("A sync may fetch from:")}</p>
    {#each status.sources as source (source)}<p><code>{source}</code></p>{/each}
  </div>
{/if}
<NamedRows title={t("Plugins to install yourself")} rows={of("plugin")}>
  {#snippet more({ commands })}
    {#each commands as command (command)}
      <span class="line">
        <code>{command}</code>
        <button class="link end fixed" onclick={() => copy(command)}>
          {copied === command ? t("Copied") : t("Copy")}
        </button>
      </span>
    {/each}
  {/snippet}
</NamedRows>
<NamedRows title={t("Not included in the sync")} rows={status.remarks}>
  {#snippet more({ name, canInclude })}
    {#if canInclude && canDecide}
      <span><button class="link" onclick={() => include(name)}>{t("Include them…")}</button></span>
    {/if}
  {/snippet}
</NamedRows>
