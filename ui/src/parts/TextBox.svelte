<!-- A field for one line. On a Mac, a field that corrects text turns quotes and dashes into curly ones. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  type Props = Omit<HTMLInputAttributes, "value" | "type"> & { value?: string };
  let { value = $bindable(), ...rest }: Props = $props();
</script>

<input
  class="box"
  type="text"
  spellcheck="false"
  autocorrect="off"
  autocapitalize="off"
  autocomplete="off"
  {...rest}
  bind:value
/>
