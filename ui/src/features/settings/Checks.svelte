<!-- Which checks run, and whether conversation logs are read. -->
<script lang="ts">
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const checks = live(() => ({ ask: "checks" }));
  const silenced = $derived(checks.value?.filter((check) => check.silenced).length ?? 0);
</script>

<h2>{t("Usage")}</h2>
<label class="line">
  <input
    type="checkbox"
    checked={workspace.overview?.readsUsage}
    onchange={({ currentTarget }) => workspace.set({ set: "read-usage", on: currentTarget.checked })}
  />
  {t("Count uses from the agents' conversation logs")}
</label>
<p class="dim">
  {t("The logs are only read, on this machine, and only counts and times are kept. Turning this off deletes those.")}
</p>

<h2>{t("Checks")}</h2>
<details>
  <summary>{silenced > 0 ? t("{silenced} silenced", { silenced }) : t("All checks are on")}</summary>
  <div>
    {#each checks.value ?? [] as { code, title, silenced } (code)}
      <label class="line" title={code}>
        <input
          type="checkbox"
          checked={!silenced}
          onchange={() => workspace.set({ set: "silence", code, silenced: !silenced })}
        />{title}
      </label>
    {/each}
  </div>
</details>

<style>
  summary {
    cursor: pointer;
  }
  div {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 4px 16px;
    padding-top: 8px;
  }
</style>
