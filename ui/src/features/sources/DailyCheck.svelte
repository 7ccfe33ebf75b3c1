<!-- Looks for updates at start and daily, where the user has allowed that. It shows nothing. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { useFetching, useWorkspace } from "../../state/context";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const DAY = 86_400_000;
  /** A timer stands still while the machine sleeps, so the clock is asked now and then. */
  const NOW_AND_THEN = 10 * 60_000;
  const isAllowed = $derived(workspace.overview?.checksUpdates === true);

  function checkIfDue(): void {
    if (Date.now() - (fetching.checkedAt ?? 0) >= DAY) void fetching.checkQuietly();
  }

  $effect(() => {
    if (!isAllowed) return;
    untrack(checkIfDue);
    const timer = setInterval(checkIfDue, NOW_AND_THEN);
    return () => clearInterval(timer);
  });
</script>
