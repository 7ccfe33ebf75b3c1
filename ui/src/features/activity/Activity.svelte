<!-- What has changed, by whomever: a timeline, beside the entry that is chosen in it. -->
<script lang="ts">
  import { ask, type OutsideItem, type TimelineEntry } from "../../backend";
  import { returnFocus } from "../../parts/focus";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Machines from "../sync/Machines.svelte";
  import SyncLine from "../sync/SyncLine.svelte";
  import { markAsSeen } from "../versions/actions";
  import Hooks from "../versions/Hooks.svelte";
  import Outside from "./Outside.svelte";
  import OwnChange from "./OwnChange.svelte";
  import TimelineRow from "./TimelineRow.svelte";
  import Trash from "./Trash.svelte";
  import UnsavedText from "./UnsavedText.svelte";

  const workspace = useWorkspace();
  const { syncing } = workspace;

  interface Row {
    key: string;
    entry: TimelineEntry;
    isNews: boolean;
  }

  const PAGE = 100;
  let limit = $state(PAGE);
  /** A row's key, or one of the pages beside the timeline. */
  let chosen = $state(syncing.waiting > 0 || syncing.failure ? "machines" : undefined);
  const activity = live(() => ({ ask: "activity", limit }));

  function row(entry: TimelineEntry, isNews: boolean): Row {
    if (entry.by === "us") return { key: `us ${entry.change.id}`, entry, isNews };
    const [first] = entry.changes;
    return { key: isNews ? `news ${first?.skill}` : `earlier ${first?.event}`, entry, isNews };
  }
  const news = $derived(activity.value?.news.map((item) => row({ by: "outside", ...item }, true)) ?? []);
  const earlier = $derived(activity.value?.earlier.map((entry) => row(entry, false)) ?? []);
  const rows = $derived([...news, ...earlier]);
  /** When a part of an item is restored, the rest of it stays in view. */
  let shownSkills = new Set<number>();
  const hasAShownSkill = ({ entry }: Row): boolean =>
    entry.by === "outside" && entry.changes.some(({ skill }) => shownSkills.has(skill));
  const shown = $derived(
    chosen === "trash" || chosen === "unsaved" || chosen === "machines"
      ? chosen
      : (rows.find(({ key }) => key === chosen) ?? news.find(hasAShownSkill) ?? rows[0]),
  );
  const standingAfter = (id: number): number =>
    earlier.filter(({ entry }) => entry.by === "us" && entry.change.id > id && !entry.change.undone).length;
  const seeAll = (items: OutsideItem[]): Promise<void> =>
    markAsSeen(
      workspace,
      items.flatMap(({ changes }) => changes),
    );

  // The page says why a snapshot has failed.
  ask({ ask: "recordNow" }).catch(() => undefined);

  $effect.pre(() => {
    if (workspace.activityPage) chosen = workspace.activityPage;
    workspace.activityPage = undefined;
  });

  async function sync(): Promise<void> {
    const hasEnded = await syncing.run();
    if (!hasEnded || syncing.waiting > 0) chosen = "machines";
  }

  let hasMovedOn = false;
  // What arrives while the user reads must not take the place of what they read.
  $effect(() => {
    if (typeof shown !== "object") return;
    shownSkills = new Set(shown.entry.by === "outside" ? shown.entry.changes.map(({ skill }) => skill) : []);
    hasMovedOn ||= chosen !== shown.key;
    chosen = shown.key;
    // The button that ended the last item has gone with it. That can be before its dialog has closed.
    if (!hasMovedOn || workspace.app.dialog) return;
    hasMovedOn = false;
    returnFocus(document.querySelector(".timeline [aria-current=true]"));
  });

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const all = [...document.querySelectorAll<HTMLElement>(".timeline .choice")];
    const next = step && all[all.indexOf(event.currentTarget as HTMLElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
</script>

{#snippet list(rows: Row[], label: string)}
  <ul class="plain" aria-label={label}>
    {#each rows as { key, entry, isNews } (key)}
      <li>
        <button
          class="choice"
          aria-current={typeof shown === "object" && shown.key === key}
          onclick={() => (chosen = key)}
          {onkeydown}
        >
          <TimelineRow {entry} {isNews} />
        </button>
      </li>
    {/each}
  </ul>
{/snippet}

<div class="panes">
  <section class="timeline" aria-label={t("Timeline")}>
    <header class="line wrap">
      <h1>{t("Activity")}</h1>
      <button class="button end" aria-pressed={shown === "trash"} onclick={() => (chosen = "trash")}>
        {t("Trash")}
      </button>
      <button class="button" aria-pressed={shown === "unsaved"} onclick={() => (chosen = "unsaved")}>
        {t("Unsaved text")}
      </button>
    </header>
    <SyncLine isCurrent={shown === "machines"} onclick={() => (chosen = "machines")} onsync={sync} />
    <Loaded from={activity}>
      {#snippet children({ isOn, fault, hasMore, news: items })}
        {#if fault}<p class="note bad" role="alert">{t("Versions are not being recorded. {fault}", { fault })}</p>{/if}
        <div class="band line">
          <h2>{t("Since you last looked")}</h2>
          {#if items.length > 0}
            <button class="link end" onclick={() => seeAll(items)}>{t("Mark all as seen")}</button>
          {/if}
        </div>
        {#if !isOn}
          <p class="remark dim">
            {t("Version history is off, so changes made outside Skillscope are not shown or kept.")}
            <button class="link" onclick={() => workspace.set({ set: "keep-versions", on: true })}>
              {t("Keep versions")}
            </button>
          </p>
        {:else if news.length === 0}
          <p class="remark dim">{t("Nothing has changed outside Skillscope.")}</p>
        {:else}
          {@render list(news, t("Since you last looked"))}
        {/if}
        {#if isOn}<div class="remark"><Hooks isOffer /></div>{/if}
        {#if earlier.length > 0}
          <div class="band"><h2>{t("Earlier")}</h2></div>
          {@render list(earlier, t("Earlier"))}
        {/if}
        {#if hasMore}
          <p class="remark">
            <button class="link" onclick={() => (limit += PAGE)}>{t("Show earlier changes")}</button>
          </p>
        {/if}
      {/snippet}
    </Loaded>
  </section>
  <div></div>
  {#key typeof shown === "object" ? shown.key : shown}
    <section class="page stack" aria-label={t("Details")}>
      {#if shown === "trash"}
        <h2 class="title">{t("Trash")}</h2>
        <Trash />
      {:else if shown === "machines"}
        <Machines />
      {:else if shown === "unsaved"}
        <h2 class="title">{t("Unsaved text")}</h2>
        <UnsavedText />
      {:else if shown?.entry.by === "us"}
        <OwnChange {...shown.entry} later={standingAfter(shown.entry.change.id)} />
      {:else if shown}
        <Outside item={shown.entry} isNews={shown.isNews} />
      {:else if activity.value}
        <Nothing
          text={t(
            "No changes yet. Whenever you, an agent or an installer changes a skill, it is listed here with its diff, and can be undone.",
          )}
          step={t("Go to the skills")}
          onstep={() => workspace.go("skills")}
        />
      {/if}
    </section>
  {/key}
</div>

<style>
  .timeline {
    overflow: auto;
  }
  header {
    padding: 16px 14px 8px;
  }
  .button[aria-pressed="true"] {
    background: var(--pick);
  }
  .band {
    padding: 5px 14px;
    background: var(--side);
    border-block: 1px solid var(--line);
  }
  .band h2 {
    font-size: 12px;
  }
  .choice {
    padding-inline: 14px;
  }
  .remark {
    padding: 10px 14px;
  }
  .remark:not(p, :has(> :global(*))) {
    display: none;
  }
  .note {
    margin: 0 14px 12px;
  }
  .page :global(.title) {
    font-size: 20px;
    letter-spacing: -0.01em;
    overflow-wrap: anywhere;
  }
  @media (max-width: 640px) {
    .panes {
      display: block;
      overflow: auto;
    }
    .timeline {
      max-height: 60%;
      border-bottom: 1px solid var(--edge);
    }
    header {
      padding-top: 8px;
    }
    .page {
      height: auto;
    }
    .page :global(.title) {
      font-size: 16px;
    }
  }
</style>
