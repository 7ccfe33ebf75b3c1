<!-- Runs one of a draft's scripts, once, on a scratch copy. -->
<script lang="ts">
  import { ask, type Ran } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp } from "../../state/context";
  import { t } from "../../words";
  import Sandbox from "./Sandbox.svelte";

  const app = useApp();

  const { id, scripts, runner }: { id: string; scripts: string[]; runner: string } = $props();
  let file = $state("");
  let words = $state("");
  let running = $state(false);
  let ran = $state.raw<Ran>();
  $effect.pre(() => {
    file ||= scripts[0] ?? "";
  });

  async function run(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    running = true;
    ran = await app.attempt(ask({ ask: "tryDraft", id, file, arguments: words }));
    running = false;
  }
</script>

<h2>{t("Try a script")}</h2>
<Sandbox {runner} />
<form class="line" onsubmit={run}>
  <select class="box" aria-label={t("Script")} bind:value={file}>
    {#each scripts as script (script)}<option>{script}</option>{/each}
  </select>
  <TextBox name="arguments" aria-label={t("Arguments")} placeholder={t("Arguments")} bind:value={words} />
  <button class="button" disabled={running}>{running ? t("Running…") : t("Run it")}</button>
</form>
{#if ran}
  <p role="status">
    {ran.timed_out ? t("The time limit ended it.") : t("Exit code {exit_code}.", { exit_code: ran.exit_code ?? "–" })}
  </p>
  {#each [ran.stdout, ran.stderr].filter(Boolean) as text, index (index)}<pre class="note">{text}</pre>{/each}
{/if}
