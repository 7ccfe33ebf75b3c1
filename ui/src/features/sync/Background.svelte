<!-- Keeps the state of the home's sync current, and syncs where the user has allowed that. It shows nothing. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { useWorkspace } from "../../state/context";

  const workspace = useWorkspace();
  const { app, syncing } = workspace;

  /** Changes come in bursts, and an undo often follows its change. */
  const QUIET = 4000;
  /** Nothing tells us when another machine has synced. */
  const NOW_AND_THEN = 5 * 60_000;
  const place = $derived(workspace.overview?.syncWith);
  const isAllowed = $derived(Boolean(place) && workspace.overview?.syncByItself === true);
  const scans = $derived(workspace.overview?.revision);
  const isShown = $derived(workspace.view === "activity");
  // A sync would outdate the preview that the user is reading.
  const isFree = $derived(app.dialog === undefined);
  let ticks = $state(0);
  let syncedAt: string | undefined;

  $effect(() => {
    if (!place) return;
    void scans;
    if (isShown || untrack(() => !syncing.status)) void syncing.check();
  });
  $effect(() => {
    if (!isAllowed) return;
    const timer = setInterval(() => ticks++, NOW_AND_THEN);
    return () => clearInterval(timer);
  });
  $effect(() => {
    const moment = `${scans} ${ticks}`;
    if (!isAllowed || !isFree || moment === syncedAt) return;
    const timer = setTimeout(
      () => {
        syncedAt = moment;
        void syncing.runUnattended();
      },
      syncedAt === undefined ? 0 : QUIET,
    );
    return () => clearTimeout(timer);
  });
</script>
