<!-- The settings for versions. -->
<script lang="ts">
  import { size } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { forget } from "./actions";
  import Hooks from "./Hooks.svelte";

  const workspace = useWorkspace();

  const keeping = live(() => ({ ask: "keeping" }));
</script>

<h2>{t("Versions")}</h2>
<Loaded from={keeping}>
  {#snippet children({ isOn, bytes, limit })}
    <label class="line">
      <input
        type="checkbox"
        name="versions"
        checked={isOn}
        onchange={({ currentTarget }) => workspace.set({ set: "keep-versions", on: currentTarget.checked })}
      />{t("Keep every version of every skill, whoever changes it")}
    </label>
    <p class="dim">
      {t(
        "They take {size} on this machine, and only you can read them. Old ones are thinned out before that reaches {limit}. Files over 100 MiB, .git, node_modules and caches are not kept.",
        { size: size(bytes), limit: `${limit / 2 ** 30} GiB` },
      )}
    </p>
    <Hooks />
    {#if bytes > 0}<div>
        <button class="button" onclick={() => forget(workspace)}>{t("Erase all versions…")}</button>
      </div>{/if}
  {/snippet}
</Loaded>
