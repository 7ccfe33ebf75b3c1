<script lang="ts">
  import { SHORTCUTS } from "../app/shortcuts";
  import { app } from "../app/state.svelte";
  import type { Theme } from "../backend";
  import { perform } from "../changes/actions";
  import Agents from "./Agents.svelte";
  import Checks from "./Checks.svelte";
  import Market from "./Market.svelte";

  const THEMES: [Theme, string][] = [
    ["system", "As the system"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  const overview = $derived(app.overview);

  function setContext(input: HTMLInputElement): void {
    if (input.reportValidity())
      void app.set({ set: "context-tokens", tokens: input.value ? input.valueAsNumber : null });
  }
</script>

{#if overview}
  <div class="page">
    <div class="form">
      <h1>Settings</h1>
      <fieldset>
        <legend><h2>Theme</h2></legend>
        <div class="line themes">
          {#each THEMES as [theme, words] (theme)}
            <label class="line">
              <input
                type="radio"
                name="theme"
                value={theme}
                checked={overview.theme === theme}
                onchange={() => app.set({ set: "theme", theme })}
              />{words}
            </label>
          {/each}
        </div>
      </fieldset>

      <Agents {overview} />

      <h2>Context size</h2>
      <label class="line">
        <input
          class="box short"
          type="number"
          min="1000"
          max="100000000"
          placeholder="Each agent's default"
          value={overview.contextTokens}
          onchange={({ currentTarget }) => setContext(currentTarget)}
        />
        <span class="dim">tokens. Some agents' budgets for skills grow with the model's context.</span>
      </label>

      <h2>Added folders</h2>
      <p class="dim">
        Shown as Pi would load them with <code>--skill</code>. Pi reads one unasked only once it is in Pi's own
        settings.
      </p>
      {#each overview.addedFolders as { id: root, path } (root)}
        <div class="note line">
          <span class="path">{path}</span>
          <button class="link end" onclick={() => perform({ do: "add-root", agent: "pi", root })}>
            Put it in Pi's settings
          </button>
          <button class="link" onclick={() => app.set({ set: "remove-folder", root })}>Stop showing it</button>
        </div>
      {/each}
      <div>
        <button class="button" onclick={() => (app.dialog = { kind: "folder", purpose: "add-folder" })}>
          Add a folder…
        </button>
      </div>

      <Market />
      <Checks />

      <h2>Keys</h2>
      <table class="rows" aria-label="Keys">
        <tbody>
          {#each SHORTCUTS as [keys, does] (keys)}<tr>
              <th class="tight"><kbd>{keys}</kbd></th><td>{does}</td>
            </tr>{/each}
        </tbody>
      </table>
      {#if !overview.demo}<div>
          <button class="button" onclick={() => (app.go("skills"), app.set({ set: "demo", on: true }))}>
            Open the demo
          </button>
        </div>{/if}
    </div>
  </div>
{/if}

<style>
  .themes,
  .note {
    gap: 16px;
  }
</style>
