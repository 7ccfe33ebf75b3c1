<!-- A skill's text, built element by element from a checked tree. It never passes through HTML. -->
<script lang="ts">
  import { openLink, type Markup } from "../../backend";
  import { useApp } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();

  const { nodes, onfile }: { nodes: Markup[]; onfile?: (path: string) => void } = $props();

  const isWeb = (address: string): boolean => /^https?:\/\//i.test(address);
  const isFile = (address: string): boolean => onfile !== undefined && /^[^#/:][^:]*$/.test(address);

  function follow(address: string): void {
    if (isWeb(address)) void app.attempt(openLink(address));
    else onfile?.(address.replace(/^\.\/|#.*$/g, "").replaceAll("%20", " "));
  }
</script>

<!-- prettier-ignore -->
{#snippet tree(nodes: Markup[])}{#each nodes as node, index (index)}{#if typeof node === "string"}{node}{:else if node.tag === "a"}{@render link(node.about ?? "", node.children)}{:else if node.tag === "img"}<span class="dim" title={node.about}>{t("[Image:")} {@render tree(node.children)}]</span>{:else if node.children.length === 0}<svelte:element this={node.tag} />{:else}<svelte:element this={node.tag} {...node.tag === "ol" ? { start: node.about } : {}}>{@render tree(node.children)}</svelte:element>{/if}{/each}{/snippet}

<!-- prettier-ignore -->
{#snippet link(address: string, words: Markup[])}{#if isWeb(address) || isFile(address)}<button class="link" title={address} onclick={() => follow(address)}>{@render tree(words)}</button>{:else}<span title={address}>{@render tree(words)}</span>{/if}{/snippet}

<div class="markdown">{@render tree(nodes)}</div>

<style>
  .markdown {
    font-size: 14px;
    line-height: 1.55;
    overflow-wrap: anywhere;
  }
  .link {
    white-space: normal;
    font-weight: inherit;
  }
  .markdown :global {
    :is(p, ul, ol, pre, table, blockquote, hr) {
      margin-bottom: 10px;
    }
    :is(h2, h3, h4) {
      margin: 16px 0 6px;
      font-size: 14px;
      font-weight: 620;
    }
    > :first-child {
      margin-top: 0;
    }
    h2 {
      font-size: 18px;
    }
    h3 {
      font-size: 16px;
    }
    :is(ul, ol) {
      padding-left: 24px;
    }
    li > :is(ul, ol) {
      margin-bottom: 0;
    }
    code {
      font-size: 12.5px;
    }
    pre {
      background: var(--side);
      border-radius: 7px;
      padding: 10px 12px;
    }
    blockquote {
      border-left: 3px solid var(--line);
      padding-left: 12px;
      color: var(--dim);
    }
    table {
      border-collapse: collapse;
      font-size: 13px;
    }
    :is(td, th) {
      border: 1px solid var(--line);
      padding: 4px 10px;
      text-align: left;
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
  }
</style>
