<!-- A text field whose value comes back from the file a moment after each key. -->
<script lang="ts">
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  const {
    key,
    isList = false,
    value,
    rows,
    ontype,
  }: { key: string; isList?: boolean; value: string; rows?: number; ontype: (text: string) => unknown } = $props();
  let typing = $state<string>();
  const read = (): string => typing ?? value;

  function write(text: string): void {
    typing = text;
    ontype(text);
  }

  function onblur(): void {
    typing = undefined;
  }
</script>

<label class="field">
  <code>{isList ? t("{key} (with commas)", { key }) : key}</code>
  {#if rows || value.includes("\n")}
    <textarea class="box" spellcheck="false" autocorrect="off" name={key} {rows} bind:value={read, write} {onblur}
    ></textarea>
  {:else}
    <TextBox name={key} bind:value={read, write} {onblur} />
  {/if}
</label>
