<!-- Searches inside the skills once the typing pauses, so that no key waits for it. It shows nothing. -->
<script lang="ts">
  import { asFailure, ask } from "../../backend";
  import { useList, useWorkspace } from "../../state/context";
  import { SEARCH_PAUSE } from "../../state/inside";

  const workspace = useWorkspace();
  const list = useList();

  $effect(() => {
    void workspace.revision;
    const text = list.wanted;
    if (text === undefined) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      try {
        const found = await ask({ ask: "find", text });
        if (isCurrent) list.setLines(text, found);
      } catch (thrown) {
        const { kind, message } = asFailure(thrown);
        if (!isCurrent) return;
        list.setLines(text, []);
        if (kind !== "cancelled") workspace.app.tell([message]);
      }
    }, SEARCH_PAUSE);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });
</script>
