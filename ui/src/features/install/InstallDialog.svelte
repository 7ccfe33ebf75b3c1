<!-- Where the chosen skills go, what happens to a name that is taken, and what each agent will make of it. -->
<script lang="ts">
  import type { AgentId, Applied, Handle, Offer, Pick } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import AlsoShare from "../changes/AlsoShare.svelte";
  import PlanDialog from "../changes/PlanDialog.svelte";
  import RootChoice from "../changes/RootChoice.svelte";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const { offers, chosen }: { offers: Offer[]; chosen: number[] } = $props();
  const choices = live(() => ({ ask: "choices" }));
  let root = $state<Handle>();
  let share = $state.raw<AgentId[]>([]);
  const ways = $state<Record<number, "keep" | "rename" | "replace">>({});
  const names = $state<Record<number, string>>({});

  const destination = $derived(choices.value?.roots.find((choice) => choice.root === root));
  const folder = (offer: number): string => offers[offer]?.folder ?? "";
  const taken = $derived(
    chosen.filter(
      (offer, index) =>
        destination?.taken.includes(folder(offer)) || chosen.slice(0, index).map(folder).includes(folder(offer)),
    ),
  );
  const newName = (offer: number): string => names[offer] ?? `${folder(offer)}-2`;

  function pickOf(offer: number): Pick {
    const way = taken.includes(offer) ? ways[offer] : undefined;
    return { offer, rename: way === "rename" ? newName(offer) : null, replace: way === "replace" };
  }

  async function show({ focus }: Applied): Promise<void> {
    await fetching.cancel();
    if (focus !== null) await workspace.showAnywhere(focus);
  }
</script>

<PlanDialog
  title={t("Install {skills}", { skills: skillCount(chosen.length) })}
  confirm={t("Install")}
  intent={root === undefined
    ? undefined
    : {
        do: "install",
        picks: chosen.map(pickOf),
        root,
        share,
      }}
  ondone={show}
>
  {#if choices.value}<RootChoice
      roots={choices.value.roots}
      agent={workspace.agent}
      installing
      bind:value={root}
    />{/if}
  <AlsoShare readers={destination?.readers ?? []} onchange={(agents) => (share = agents)} />
  {#each taken as offer (offer)}
    <div class="line">
      <label class="field">
        <span><Sentence text={t("The name {name} is taken there", { name: folder(offer) })} /></span>
        <select class="box" name="taken" bind:value={ways[offer]}>
          <option value="keep">{t("Keep what is there")}</option>
          <option value="rename">{t("Install under another name")}</option>
          <option value="replace">{t("Replace it, and move the old one to the trash")}</option>
        </select>
      </label>
      {#if ways[offer] === "rename"}
        <label class="field">
          <span>{t("New name")}</span>
          <TextBox name="name" bind:value={() => newName(offer), (name) => (names[offer] = name)} />
        </label>
      {/if}
    </div>
  {/each}
</PlanDialog>

<style>
  .field {
    flex: 1;
  }
</style>
