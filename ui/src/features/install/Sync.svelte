<!-- Pins the project or the home, and shows how each differs from its manifest. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { pick } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Drifts from "./Drifts.svelte";

  const app = useApp();
  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
  const folder = $derived(fetching.setupFolder.trim());
  let compared = $state<string>();
  const project = live(() => ({ ask: "setup", from: null }));
  const home = live(() => (compared === folder ? { ask: "setup", from: folder } : undefined));

  async function browse(): Promise<void> {
    fetching.setupFolder = (await app.attempt(pick("folder"))) ?? fetching.setupFolder;
  }
</script>

{@render progress()}
<section class="stack" aria-label={t("This project")}>
  <div class="line">
    <h2>{t("This project")}</h2>
    <button class="button end" onclick={() => fetching.pin(null)}>{t("Pin this project…")}</button>
  </div>
  <Loaded from={project}>
    {#snippet children(status)}
      {#if status}
        <Drifts {status} onsync={() => fetching.sync(null, status)} />
      {:else}
        <p class="dim">
          {t("Pinning writes skillscope.toml. Commit it, and a teammate gets the same skills in one step.")}
        </p>
      {/if}
    {/snippet}
  </Loaded>
</section>
<section class="stack" aria-label={t("Your home")}>
  <h2>{t("Your home")}</h2>
  <p class="dim">
    {t("Keep your own skills, edits, sets and switches in a folder, and restore them on another machine.")}
  </p>
  <div class="line">
    <TextBox
      name="setup"
      aria-label={t("The folder of the set-up")}
      placeholder={t("A folder, such as ~/dotfiles/agents")}
      bind:value={fetching.setupFolder}
    />
    <button class="button" onclick={browse}>{t("Browse…")}</button>
    <button class="button" disabled={!folder} onclick={() => (compared = folder)}>{t("Compare with it")}</button>
    <button class="button" disabled={!folder} onclick={() => fetching.pin(folder)}>{t("Pin to it…")}</button>
  </div>
  {#if compared === folder}
    <Loaded from={home}>
      {#snippet children(status)}
        {#if status}<Drifts {status} onsync={() => fetching.sync(folder, status)} />{/if}
      {/snippet}
    </Loaded>
  {/if}
</section>
