<!-- The message that a typed `/skill:name arguments` becomes. -->
<script lang="ts">
  import type { AgentId } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const { agent, callable, suggestsCommands }: { agent: AgentId; callable: string[]; suggestsCommands: boolean } =
    $props();
  let typed = $state<string>();
  const call = $derived(typed ?? `/skill:${callable[0] ?? "name"} your request`);
  const name = $derived(call.replace(/^\/skill:/, "").split(" ")[0] ?? "");
  const message = live(() => ({ ask: "expand", agent, call }));
</script>

<div class="stack">
  <TextBox aria-label={t("Command")} list="callable" bind:value={() => call, (text) => (typed = text)} />
  <datalist id="callable">
    {#each callable.filter((known) => known.includes(name)).slice(0, 20) as known (known)}<option
        value="/skill:{known} "
      ></option>{/each}
  </datalist>
  <p class="dim">
    {suggestsCommands
      ? t(
          "enableSkillCommands is on: Pi suggests these commands as you type. Off, it stops suggesting them, though typed ones still expand.",
        )
      : t("enableSkillCommands is off: Pi does not suggest these commands, though typed ones still expand.")}
  </p>
  {#if !callable.includes(name)}<p class="note warn">
      {t("No loaded skill has this name, so the text goes to the model as typed.")}
    </p>{/if}
  <Loaded from={message}>{#snippet children(text)}<pre class="note">{text}</pre>{/snippet}</Loaded>
</div>

<style>
  .stack {
    padding: 12px 16px;
    overflow: auto;
  }
</style>
