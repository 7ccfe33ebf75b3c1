<!-- One agent's verdict on one skill, beside its mark or its cell. -->
<script lang="ts">
  import { Popover } from "bits-ui";
  import type { AgentId, Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { offers } from "../changes/offers";

  const workspace = useWorkspace();

  const { skill, agent, anchor, onclose }: { skill: Handle; agent: AgentId; anchor: HTMLElement; onclose: () => void } =
    $props();
  const detail = live(() => ({
    ask: "detail",
    skill,
    copies: workspace.list.agent === null ? "every-one-of-its-name" : null,
  }));
  const focusFirst = (actions: HTMLElement): void => actions.querySelector("button")?.focus();

  /** The card goes first, so that a dialog can take the focus. */
  function run(action: () => unknown): void {
    onclose();
    setTimeout(action);
  }
</script>

<Popover.Root open onOpenChange={onclose}>
  <Popover.Portal>
    <Popover.Content
      class="menu cell-card"
      role="dialog"
      aria-label={t("Verdict")}
      customAnchor={anchor}
      align="start"
      collisionPadding={8}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      <Loaded from={detail}>
        {#snippet children(detail)}
          {#each detail.verdicts.filter((verdict) => verdict.agent === agent) as verdict (verdict.agent)}
            {const buttons = $derived(offers(workspace, detail, verdict))}
            <b><Sentence text={verdict.headline} /></b>
            {#each [...(verdict.cause ? [verdict.cause] : []), ...verdict.warnings] as message, index (index)}<p
                class="dim"
              >
                <Sentence text={message.text} />
              </p>{/each}
            {#if verdict.through}<p class="dim">
                <Sentence text={verdict.through} />
              </p>{/if}
            <div class="line wrap" {@attach focusFirst}>
              {#each buttons as offer, index (index)}
                <button class={["button", { main: index === 0 }]} title={offer.meaning} onclick={() => run(offer.run)}>
                  {offer.label}
                </button>
              {/each}
            </div>
            {#each buttons as { meaning }, index (index)}{#if meaning}<p class="meaning dim small">
                  {meaning}
                </p>{/if}{/each}
          {/each}
        {/snippet}
      </Loaded>
    </Popover.Content>
  </Popover.Portal>
</Popover.Root>

<style>
  :global(.menu.cell-card) {
    width: 350px;
    padding: 10px 14px 12px;
    overflow-wrap: anywhere;
  }
  .meaning,
  .line:not(:empty) {
    margin-top: 8px;
  }
</style>
