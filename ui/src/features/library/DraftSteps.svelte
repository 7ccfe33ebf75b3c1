<!-- One draft on its way: read it, test it, review what it changes, install it, and roll it back. -->
<script lang="ts">
  import { LIBRARY, type DraftRow } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Loaded from "../../parts/Loaded.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { confirm, perform } from "../changes/actions";
  import Findings from "../checks/Findings.svelte";
  import SkillReview from "../review/SkillReview.svelte";
  import Differences from "../collisions/Differences.svelte";
  import Reading from "../reading/Reading.svelte";
  import TryScript from "./TryScript.svelte";

  const workspace = useWorkspace();

  const STEPS = [t("Draft"), t("Test"), t("Review"), t("Installed")];
  const { draft }: { draft: DraftRow } = $props();
  const { id, name, installed } = $derived(draft);
  const trial = live(() => ({ ask: "trial", id }));
  let reached = $state(0);
  let file = $state<string>();
  const step = $derived(installed ? 3 : reached);

  function onshow(path: string): void {
    reached = 0;
    file = path;
  }
</script>

<div class="page stack">
  <div class="line wrap">
    <ol class="line" aria-label={t("Steps")}>
      {#each STEPS as words, index (index)}
        <li class={{ dim: index !== step }} aria-current={index === step ? "step" : undefined}>{index + 1}. {words}</li>
      {/each}
    </ol>
    <span class="end"></span>
    {#if installed}
      <button
        class="button"
        onclick={() =>
          confirm(workspace, t("Roll back {name}?", { name }), t("Roll back"), { do: "roll-back-draft", id })}
      >
        {t("Roll back…")}
      </button>
    {:else}
      <button class="link" onclick={onFirstClick(() => perform(workspace, { do: "discard-draft", id }))}>
        {t("Discard")}
      </button>
      {#if step > 0}<button class="button" onclick={() => reached--}>{t("Back")}</button>{/if}
      {#if step < 2}
        <button class="button main" onclick={() => reached++}>{step === 0 ? t("Test it") : t("Review it")}</button>
      {:else}
        <button
          class="button main"
          onclick={() => confirm(workspace, t("Install {name}?", { name }), t("Install"), { do: "install-draft", id })}
        >
          {t("Install…")}
        </button>
      {/if}
    {/if}
  </div>
  {#if installed}<p class="note">
      {draft.replaced
        ? t("It was installed, and has since been replaced or moved to the trash.")
        : t("It is installed at {installed}. Rolling back restores what was there.", { installed })}
    </p>{/if}
  <Loaded from={trial}>
    {#snippet children({ inspection, verdicts, scripts, runner, namesake })}
      {const shadowed = $derived(verdicts.find(([agent, status]) => agent === LIBRARY && status === "shadowed"))}
      {#if step === 1}
        <h2>{t("Its status if installed in each agent's own folder")}</h2>
        <table class="rows" aria-label={t("Verdicts")}>
          <tbody>
            {#each verdicts as [agent, status, cause] (agent)}
              <tr>
                <th class="tight">{workspace.nameOf(agent)}</th><td class="tight"><Tag mark={status} /></td><td
                  class="dim"
                >
                  <Sentence text={cause} />
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
        <h2>{t("Checks")}</h2>
        <Findings findings={inspection.findings} {onshow} />
        <h2>{t("What it can do")}</h2>
        <SkillReview review={inspection.review} {onshow} />
        {#if scripts.length > 0}<TryScript {id} {scripts} {runner} />{/if}
      {:else if step === 2 && namesake}
        <p>{t("It would replace {namesake}, which goes to the trash.", { namesake: namesake[0] })}</p>
        <Differences files={namesake[1]} heads={[t("Installed"), t("Draft")]} />
      {:else}
        {#if step === 2 && shadowed}<p class="note warn">
            {t("The Library would not offer it.")}
            {shadowed[2]}
          </p>{:else if step === 2}<p>
            {t("No installed skill has this name. It would go to the Library's custom layer.")}
          </p>{/if}
        <Reading {name} {inspection} {file} open={(file) => ({ ask: "draftFile", id, file })} />
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  ol {
    list-style: none;
    padding: 0;
    gap: 14px;
  }
  [aria-current] {
    font-weight: 620;
  }
</style>
