<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../words";
  import { returnFocus } from "./focus";
  import Sentence from "./Sentence.svelte";

  interface Props {
    title: string;
    /** The main button's words, which say what it will do. Without them there is only Close. */
    confirm?: string;
    disabled?: boolean;
    /** Looks disabled, but still hears an Enter that comes before the form is known to be good. */
    dimmed?: boolean;
    /** Confirming loses something, so the focus starts on Cancel. */
    cautious?: boolean;
    wide?: boolean;
    /** Without a heading or buttons. A click beside it closes it. */
    bare?: boolean;
    onconfirm?: () => void;
    onclose: () => void;
    children: Snippet;
  }
  const {
    title,
    confirm,
    disabled = false,
    dimmed = false,
    cautious = false,
    wide = false,
    bare = false,
    onconfirm,
    onclose,
    children,
  }: Props = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    const button = cautious ? "footer button:first-child" : "footer button:last-child";
    const first =
      dialog.querySelector<HTMLElement>("input[type=text], [data-first]") ?? dialog.querySelector<HTMLElement>(button);
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () => returnFocus(opener);
  }

  function onclick({ target, currentTarget }: MouseEvent): void {
    if (bare && target === currentTarget) onclose();
  }

  let body: HTMLElement;

  /** The focus starts on a button below the text, from where the browser would scroll nothing. */
  function scrollText(event: KeyboardEvent): void {
    const pages = { ArrowDown: 0.2, ArrowUp: -0.2, PageDown: 0.9, PageUp: -0.9 }[event.key];
    if (pages === undefined) return;
    event.preventDefault();
    body.scrollBy({ top: pages * body.clientHeight });
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!disabled) onconfirm?.();
  }
</script>

<dialog {@attach open} {onclose} aria-label={title} class={{ wide, bare }} {onclick}>
  <form onsubmit={submit}>
    {#if !bare}<h2><Sentence text={title} /></h2>{/if}
    <div class="body stack" bind:this={body}>{@render children()}</div>
    {#if !bare}<footer class="line">
        <button type="button" class="button end" onclick={onclose} onkeydown={scrollText}>
          {confirm ? t("Cancel") : t("Close")}
        </button>
        {#if confirm}<button class="button main" aria-disabled={disabled || dimmed} onkeydown={scrollText}>
            {confirm}
          </button>{/if}
      </footer>{/if}
  </form>
</dialog>

<style>
  dialog {
    margin: 7vh auto auto;
    padding: 0;
    width: 700px;
    max-width: 92vw;
    max-height: none;
    color: inherit;
    background: var(--bg);
    border: 1px solid var(--edge);
    border-radius: 12px;
    box-shadow: var(--lift);
  }
  .wide {
    width: 940px;
  }
  dialog::backdrop {
    background: #0006;
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: 86vh;
  }
  h2 {
    font-size: 16px;
    padding: 16px 20px 8px;
    overflow-wrap: anywhere;
  }
  .body {
    padding: 4px 20px 16px;
    overflow: auto;
  }
  .bare .body {
    padding: 10px;
    gap: 6px;
  }
  footer {
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
  [aria-disabled="true"] {
    opacity: 0.5;
    cursor: default;
  }
</style>
