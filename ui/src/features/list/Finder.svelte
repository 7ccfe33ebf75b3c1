<!-- Searches inside the skills once the typing pauses, so that no key waits for it. It shows nothing. -->
<script lang="ts">
  import { asFailure, ask } from "../../backend";
  import { useList, useWorkspace } from "../../state/context";

  const workspace = useWorkspace();
  const list = useList();

  const PAUSE = 180;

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
    }, PAUSE);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  });
</script>
