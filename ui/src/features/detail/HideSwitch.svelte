<script lang="ts">
  import type { Detail, Verdict } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Knob from "../../parts/Knob.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";
  import { confirm, hide } from "../changes/actions";
  import { hideMeaning, switchOffMeaning } from "../changes/meanings";
  import { offers } from "../changes/offers";

  const workspace = useWorkspace();

  const { detail, hidden, verdict }: { detail: Detail; hidden: boolean; verdict: Verdict | undefined } = $props();
  const isTold = ({ status, actions }: Verdict): boolean =>
    status === "listed" || (status === "contested" && !actions.includes("switch-on"));
  const stillListing = $derived(hidden ? detail.verdicts.filter(isTold) : []);

  const canSwitchOff = $derived(detail.verdicts.some(({ actions }) => actions.includes("switch-off")));

  function toggle(): void {
    const skills = workspace.list.withCopies([detail.id]);
    if (!detail.owner) {
      void hide(workspace, skills, !hidden);
      return;
    }
    const title = hidden ? t("Unhide {name}?", { name: detail.name }) : t("Hide {name}?", { name: detail.name });
    const verb = hidden ? t("Unhide it anyway") : t("Hide it anyway");
    confirm(workspace, title, verb, { do: "hide", skills, hidden: !hidden });
  }
</script>

<div class="line wrap">
  <button class="line" role="switch" aria-checked={hidden} disabled={detail.readOnly} onclick={onFirstClick(toggle)}>
    <Knob isOn={hidden} />{t("Hide from the model")}
  </button>

  {#if verdict}<span class="end dim">
      {verdict.tokens > 0
        ? t("≈ {tokens} tokens a turn", { tokens: verdict.tokens })
        : t("Not in {agent}'s prompt", { agent: workspace.nameOf(verdict.agent) })}
    </span>{/if}
</div>
<p class="meanings dim small">{hideMeaning()} {canSwitchOff ? switchOffMeaning() : ""}</p>
{#if stillListing.length > 0}
  <p class="note warn line wrap">
    <span>
      {t("{agents} still {total, plural, one {lists} other {list}} it.", {
        agents: listed(stillListing.map(({ agent }) => workspace.nameOf(agent))),
        total: stillListing.length,
      })}
    </span>
    {#each stillListing as other (other.agent)}
      {#each offers(workspace, detail, other)
        .filter(({ action }) => action === "hide" || action === "switch-off")
        .slice(0, 1) as offer (offer.action)}
        <button class="link" onclick={onFirstClick(offer.run)}>
          {offer.label}
        </button>
      {/each}
    {/each}
  </p>
{/if}

<style>
  .wrap {
    row-gap: 2px;
  }
  .meanings {
    margin-top: -10px;
  }
  .note {
    column-gap: 14px;
  }
  [role="switch"] {
    font-weight: 500;
    outline-offset: 2px;
  }
</style>
