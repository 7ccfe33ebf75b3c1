<!-- The frontmatter as a form. Each control changes one value, and keys that it does not know stay as they are. -->
<script lang="ts">
  import type { Field, FieldValue } from "../backend";

  interface Props {
    fields: Field[];
    disabled: boolean;
    onchange: (key: string, value: FieldValue | null) => unknown;
  }
  const USUAL: Field[] = [
    { key: "name", value: "", kind: "text" },
    { key: "description", value: "", kind: "text" },
    { key: "disable-model-invocation", value: "false", kind: "flag" },
    { key: "license", value: "", kind: "text" },
    { key: "compatibility", value: "", kind: "text" },
    { key: "allowed-tools", value: "", kind: "text" },
  ];
  const { fields, disabled, onchange }: Props = $props();
  const isUsual = (key: string): boolean => USUAL.some((usual) => usual.key === key);
  // Where a key is repeated, the last one is the one that an edit changes.
  const byKey = $derived(new Map([...USUAL, ...fields].map((field) => [field.key, field])));
  /** What is being typed, which the file's text follows a moment later. */
  let typing = $state<{ key: string; value: string }>();

  function type(key: string, value: string): void {
    typing = { key, value };
    onchange(key, value === "" && isUsual(key) && key !== "name" && key !== "description" ? null : value);
  }
</script>

<fieldset class="stack" {disabled}>
  {#each byKey.values() as { key, value, kind } (key)}
    {#if kind === "flag"}
      <label class="line">
        <input
          type="checkbox"
          name={key}
          checked={value === "true"}
          onchange={({ currentTarget }) => onchange(key, currentTarget.checked || (isUsual(key) ? null : false))}
        />
        <code>{key}</code>
      </label>
    {:else if kind === "text"}
      <label class="field">
        <code>{key}</code>
        <textarea
          class="box"
          name={key}
          rows={key === "description" ? 5 : 1}
          spellcheck={key === "description"}
          bind:value={() => (typing?.key === key ? typing.value : value), (text) => type(key, text)}
          onblur={() => (typing = undefined)}></textarea>
      </label>
    {:else}
      <div class="field">
        <code>{key}</code>
        <pre class="note" title="Change this in the text">{value}</pre>
      </div>
    {/if}
  {/each}
</fieldset>
