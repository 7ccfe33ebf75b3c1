<!-- The names of some sets. -->
<script lang="ts">
  const { names }: { names: string[] } = $props();
</script>

{#each names as name (name)}<span class="clip" title={name}>{name}</span>{/each}

<style>
  span {
    padding: 0 6px;
    border: 1px solid var(--edge);
    border-radius: 5px;
    color: var(--dim);
    font-size: 11.5px;
  }
</style>
