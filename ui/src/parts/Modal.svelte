<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** The main button's words, which say what it will do. Without them there is only Close. */
    confirm?: string;
    disabled?: boolean;
    /** Looks disabled, but still hears an Enter that comes before the form is known to be good. */
    dimmed?: boolean;
    wide?: boolean;
    onconfirm?: () => void;
    onclose: () => void;
    children: Snippet;
  }
  const {
    title,
    confirm,
    disabled = false,
    dimmed = false,
    wide = false,
    onconfirm,
    onclose,
    children,
  }: Props = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    const first =
      dialog.querySelector<HTMLElement>("input[type=text]") ??
      dialog.querySelector<HTMLElement>("footer button:last-child");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () =>
      opener instanceof HTMLElement && setTimeout(() => document.activeElement === document.body && opener.focus());
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!disabled) onconfirm?.();
  }

  /** The Enter that ends an input method's composition must not submit the form. */
  function spareComposition(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
  }
</script>

<dialog {@attach open} {onclose} onkeydown={spareComposition} aria-label={title} class={{ wide }}>
  <form onsubmit={submit}>
    <h2>{title}</h2>
    <div class="body stack">{@render children()}</div>
    <footer class="line">
      <button type="button" class="button end" onclick={onclose}>{confirm ? "Cancel" : "Close"}</button>
      {#if confirm}<button class="button main" aria-disabled={disabled || dimmed}>{confirm}</button>{/if}
    </footer>
  </form>
</dialog>

<style>
  dialog {
    margin: 7vh auto auto;
    padding: 0;
    width: 620px;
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
  footer {
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
  [aria-disabled="true"] {
    opacity: 0.5;
    cursor: default;
  }
</style>
