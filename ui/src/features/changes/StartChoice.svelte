<!-- What a new skill starts from: a template, one of the user's skills, or pasted Markdown. -->
<script lang="ts">
  import type { Handle, Start, TemplateChoice } from "../../backend";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  /** No template's id has a colon, which a folder's name cannot have on every system. */
  const SKILL = ":skill";
  const MARKDOWN = ":markdown";

  interface Props {
    templates: TemplateChoice[];
    pasted: string;
    onchange: (start: Start | undefined) => void;
  }
  let { templates, pasted = $bindable(), onchange }: Props = $props();
  let choice = $state(pasted ? MARKDOWN : "minimal");
  let skill = $state<Handle>();
  const originals = live(() => (choice === SKILL ? { ask: "originals" } : undefined));

  $effect.pre(() => {
    if (choice === SKILL) onchange(skill === undefined ? undefined : { skill });
    else if (choice === MARKDOWN) onchange(pasted.trim() ? { markdown: pasted } : undefined);
    else onchange({ template: choice });
  });
</script>

<div class="pair">
  <label class="field">
    <span>{t("Start from")}</span>
    <select class="box" name="template" bind:value={choice}>
      <optgroup label={t("Templates")}>
        {#each templates as { id, title } (id)}<option value={id}>{title}</option>{/each}
      </optgroup>
      <option value={SKILL}>{t("One of your skills")}</option>
      <option value={MARKDOWN}>{t("Pasted Markdown")}</option>
    </select>
  </label>
  {#if choice === SKILL}
    <label class="field">
      <span>{t("The skill to copy")}</span>
      <select class="box" name="original" bind:value={skill}>
        <option value={undefined} disabled>{t("Choose a skill")}</option>
        {#each originals.value ?? [] as [id, name, path] (id)}<option value={id}>{name} · {path}</option>{/each}
      </select>
    </label>
  {:else}
    <p class="dim small">{templates.find(({ id }) => id === choice)?.purpose}</p>
  {/if}
</div>
{#if choice === MARKDOWN}
  <textarea
    class="box"
    spellcheck="false"
    autocorrect="off"
    name="markdown"
    rows="6"
    aria-label={t("Pasted Markdown")}
    placeholder={t("Paste a whole SKILL.md, or only the instructions.")}
    bind:value={pasted}></textarea>
{/if}

<style>
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 12px;
    align-items: end;
  }
  p {
    padding-bottom: 6px;
  }
  textarea {
    font-family: var(--mono);
    flex: none;
  }
</style>
