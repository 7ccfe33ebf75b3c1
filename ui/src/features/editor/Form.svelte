<!-- The frontmatter as a form. Each control changes one value, and keys that it does not know stay as they are. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Field, FieldValue, Page } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  import Input from "./Input.svelte";

  interface Props {
    page: Page;
    disabled: boolean;
    /** `null` removes the key. */
    onchange: (path: string[], value: FieldValue | null) => unknown;
    /** What stands under the description. */
    children: Snippet;
  }
  const blank = (kind: Field["kind"], ...keys: string[]): Field[] => keys.map((key) => ({ key, value: "", kind }));
  const OPTIONAL = [
    ...blank("flag", "disable-model-invocation"),
    ...blank("text", "version", "author", "license", "compatibility", "allowed-tools"),
    ...blank("list", "platforms", "environments"),
  ];
  const { page, disabled, onchange, children }: Props = $props();
  // Where a key is repeated, the last one is the one that an edit changes.
  const byKey = $derived(
    new Map([...blank("text", "name", "description"), ...OPTIONAL, ...page.fields].map((field) => [field.key, field])),
  );
  let variable = $state("");

  /** An optional key that is emptied goes; any other stays. */
  function set(key: string, value: FieldValue, isEmpty: boolean): void {
    onchange([key], isEmpty && OPTIONAL.some((field) => field.key === key) ? null : value);
  }

  function declare(event: SubmitEvent): void {
    event.preventDefault();
    if (!page.env.some(({ name }) => name === variable)) onchange(["env", variable, "description"], "");
    variable = "";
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
          onchange={({ currentTarget: { checked } }) => set(key, checked, !checked)}
        />
        <code>{key}</code>
      </label>
    {:else if kind === "text"}
      <Input
        {key}
        {value}
        rows={key === "description" ? 5 : undefined}
        ontype={(text) => set(key, text, text === "")}
      />
      {#if key === "description"}{@render children()}{/if}
    {:else if kind === "list"}
      <Input
        {key}
        isList
        {value}
        ontype={(text) =>
          set(
            key,
            text
              .split(",")
              .map((word) => word.trim())
              .filter(Boolean),
            text.trim() === "",
          )}
      />
    {:else if key !== "env" || page.env.length === 0}
      <div class="field">
        <code>{key}</code>
        <pre class="note" title={t("Change this in the text")}>{value}</pre>
      </div>
    {/if}
  {/each}
  {#each page.env as declared (declared.name)}
    {const at = $derived(["env", declared.name])}
    <section class="card stack" aria-label={declared.name}>
      <div class="line">
        <code><b>env: {declared.name}</b></code><button class="link end" onclick={() => onchange(at, null)}>
          {t("Remove")}
        </button>
      </div>
      <Input key="description" value={declared.description} ontype={(text) => onchange([...at, "description"], text)} />
      {#if !declared.secret || declared.default}<Input
          key="default"
          value={declared.default}
          ontype={(text) => onchange([...at, "default"], text || null)}
        />{/if}
      <div class="line">
        {#each ["required", "secret"] as const as flag (flag)}
          <label class="line">
            <input
              type="checkbox"
              checked={declared[flag]}
              onchange={({ currentTarget }) => onchange([...at, flag], currentTarget.checked)}
            /><code>{flag}</code>
          </label>
        {/each}
      </div>
    </section>
  {/each}
  <form class="line" onsubmit={declare}>
    <TextBox
      name="variable"
      required
      pattern="[A-Za-z_]\w*"
      placeholder="API_TOKEN"
      aria-label={t("Variable's name")}
      bind:value={variable}
    />
    <button class="button">{t("Declare a variable")}</button>
  </form>
</fieldset>

<style>
  section {
    padding: 10px 14px;
    gap: 8px;
  }
</style>
