<script lang="ts">
  import { app } from "../app/state.svelte";
  import type { Detail, Verdict } from "../backend";
  import { confirm, hide } from "../changes/actions";
  import { offers } from "../changes/offers";
  import { listed } from "../parts/format";

  const { detail, hidden, verdict }: { detail: Detail; hidden: boolean; verdict: Verdict | undefined } = $props();
  const isTold = ({ status, actions }: Verdict): boolean =>
    status === "listed" || (status === "contested" && !actions.includes("switch-on"));
  const stillListing = $derived(hidden ? detail.verdicts.filter(isTold) : []);

  function toggle(): void {
    const [skills, verb] = [[detail.id], hidden ? "Unhide" : "Hide"];
    if (detail.owner) confirm(`${verb} ${detail.name}?`, `${verb} it anyway`, { do: "hide", skills, hidden: !hidden });
    else void hide(skills, !hidden);
  }
</script>

<div class="line wrap">
  <button class="line" role="switch" aria-checked={hidden} disabled={detail.readOnly} onclick={toggle}>
    <span class="switch"></span>Hide from the model
  </button>
  <span class="dim">A hidden skill runs only when you call it</span>
  {#if verdict}<span class="end dim">
      {verdict.tokens > 0 ? `≈ ${verdict.tokens} tokens a turn` : `Not in ${app.nameOf(verdict.agent)}'s prompt`}
    </span>{/if}
</div>
{#if stillListing.length > 0}
  <p class="note warn line wrap">
    <span>
      {listed(stillListing.map(({ agent }) => app.nameOf(agent)))} still {stillListing.length > 1 ? "list" : "lists"} it.
    </span>
    {#each stillListing as other (other.agent)}
      {#each offers(detail, other)
        .filter(({ action }) => action === "hide" || action === "switch-off")
        .slice(0, 1) as offer (offer.action)}
        <button class="link" onclick={offer.run}>
          {offer.action === "hide" ? offer.label : `Switch off in ${app.nameOf(other.agent)}`}
        </button>
      {/each}
    {/each}
  </p>
{/if}

<style>
  .wrap {
    row-gap: 2px;
  }
  .note {
    column-gap: 14px;
  }
  [role="switch"] {
    font-weight: 500;
    outline-offset: 2px;
  }
  .switch {
    width: 30px;
    height: 18px;
    border-radius: 9px;
    background: #8d909b;
    padding: 2px;
  }
  .switch::after {
    content: "";
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 7px;
    background: #fff;
    transition: transform 0.1s;
  }
  [aria-checked="true"] .switch {
    background: var(--accent);
  }
  [aria-checked="true"] .switch::after {
    transform: translateX(12px);
  }
</style>
