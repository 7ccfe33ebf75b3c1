<!-- Whom to ask which skill a request calls for. -->
<script lang="ts">
  import { ask, type TriggerSettings, type Whom } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { listed, t } from "../../words";

  const app = useApp();
  const workspace = useWorkspace();

  const CHOICES: [Whom, string][] = [
    ["nobody", t("None (testing is off)")],
    ["agent", t("My own agent")],
    ["model", t("A model")],
  ];
  const setup = live(() => ({ ask: "triggerSetup" }));
  /** What was set here last, which the backend's next answer may not have yet. */
  let wanted: Partial<TriggerSettings> = {};

  function change(part: Partial<TriggerSettings>): void {
    wanted = { ...wanted, ...part };
    if (setup.value) void workspace.set({ set: "triggers", settings: { ...setup.value.settings, ...wanted } });
  }

  async function storeKey(key: string | null): Promise<void> {
    await app.attempt(ask({ ask: "storeEndpointKey", key }));
    workspace.lookAgain();
  }

  async function takeKey(field: HTMLInputElement): Promise<void> {
    if (field.value.trim()) await storeKey(field.value);
    field.value = "";
  }
</script>

{#snippet text(name: "endpoint" | "model", label: string, value: string, placeholder: string)}
  <label class="field">
    <span>{label}</span>
    <!-- A TextBox would lose what is being typed whenever the settings are read again. -->
    <input
      class="box"
      spellcheck="false"
      autocorrect="off"
      type="text"
      name="trigger-{name}"
      {placeholder}
      {value}
      onchange={({ currentTarget }) => change({ [name]: currentTarget.value.trim() })}
    />
  </label>
{/snippet}

<Loaded from={setup}>
  {#snippet children({ settings, hasKey, runnable })}
    <fieldset class="line wrap" aria-label={t("Test with")}>
      {#each CHOICES as [value, words] (value)}
        <label class="line">
          <input type="radio" name="whom" checked={settings.ask === value} onchange={() => change({ ask: value })} />
          {words}
        </label>
      {/each}
    </fieldset>
    {#if settings.ask === "agent"}
      <p class="dim small">
        {t(
          "{agents} can be run read-only, without adding to usage counts; other agents cannot. Each run is sent to the agent's own model, with whatever it reads, and ends when a skill is requested.",
          { agents: listed(runnable.map((agent) => workspace.nameOf(agent))) },
        )}
      </p>
    {:else if settings.ask === "model"}
      <p class="dim small">
        {t(
          "Any OpenAI-compatible server, local ones too. It gets the skills' names, descriptions and folders, and the request.",
        )}
      </p>
      {@render text("endpoint", t("Endpoint"), settings.endpoint, "http://localhost:11434/v1")}
      {@render text("model", t("Model"), settings.model, "")}
      <div class="line">
        <input
          class="box"
          type="password"
          autocomplete="off"
          aria-label={t("Key")}
          placeholder={hasKey
            ? t("A key is in the keychain")
            : t("A key, if the server needs one. It goes into the keychain.")}
          onchange={({ currentTarget }) => takeKey(currentTarget)}
        />
        {#if hasKey}<button type="button" class="link" onclick={() => storeKey(null)}>{t("Remove")}</button>{/if}
      </div>
    {/if}
    {#if settings.ask !== "nobody"}
      <label class="line">
        <input
          class="box short"
          type="number"
          name="runs"
          min="1"
          max="50"
          required
          value={settings.runs}
          onchange={({ currentTarget }) =>
            currentTarget.reportValidity() && change({ runs: currentTarget.valueAsNumber })}
        />
        <span class="dim">{t("Runs for each request")}</span>
      </label>
    {/if}
  {/snippet}
</Loaded>

<style>
  fieldset {
    gap: 4px 18px;
  }
</style>
