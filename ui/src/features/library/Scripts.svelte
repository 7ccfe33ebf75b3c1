<!-- Whether the Library may run a skill's scripts, and the values that they get. -->
<script lang="ts">
  import { ask, type Handle, type Request, type Standing } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import type { Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const app = useApp();
  const workspace = useWorkspace();

  const STANDINGS: Record<Standing, [Mark, string, string]> = {
    "not-approved": ["disabled", t("Not approved"), t("The Library runs none of its scripts until you approve it.")],
    ended: ["warning", t("Approval ended"), t("The skill has changed since you approved it.")],
    "secrets-unconfirmed": ["warning", t("Not approved"), t("Its secrets still need your confirmation.")],
    approved: [
      "listed",
      t("Approved"),
      t("A model can run its scripts through the Library. Any change to the skill ends this."),
    ],
  };
  const { skill }: { skill: Handle } = $props();
  const answer = live(() => ({ ask: "scripts", skill }));

  async function send(request: Request): Promise<void> {
    await app.attempt(ask(request));
    workspace.lookAgain();
  }

  function store(event: SubmitEvent & { currentTarget: HTMLFormElement }, name: string): void {
    event.preventDefault();
    void send({ ask: "storeVariable", skill, name, value: String(new FormData(event.currentTarget).get("value")) });
    event.currentTarget.reset();
  }
</script>

<Loaded from={answer}>
  {#snippet children({ approval, stored, inheritable })}
    {const [mark, word, meaning] = $derived(STANDINGS[approval.standing])}
    {#if approval.scripts.length === 0}
      <p class="nothing">{t("It has no scripts.")}</p>
    {:else}
      <div class="line">
        <Tag {mark} {word} /><span>{meaning}</span>
        {#if approval.standing === "approved"}
          <button class="button end" onclick={() => send({ ask: "revoke", skill })}>{t("Revoke")}</button>
        {:else}
          <button class="button main end" onclick={() => (app.dialog = { kind: "approve", skill, approval })}>
            {t("Approve…")}
          </button>
        {/if}
      </div>
      <p class="path">{approval.scripts.join(", ")}</p>
    {/if}
    {#each approval.variables as { name, description, secret, required } (skill + name)}
      <form class="field" onsubmit={(event) => store(event, name)}>
        <span><code>{name}</code> <span class="dim small">{required ? t("Required.") : ""} {description}</span></span>
        <div class="line">
          <input
            class="box"
            spellcheck="false"
            autocorrect="off"
            type={secret ? "password" : "text"}
            name="value"
            required
            autocomplete="off"
            aria-label={name}
            placeholder={stored.includes(name)
              ? t("Stored in the keychain")
              : t("Taken from the server's environment, or the default")}
          />
          <button class="button">{t("Store in the keychain")}</button>
          {#if stored.includes(name)}
            <button type="button" class="link" onclick={() => send({ ask: "storeVariable", skill, name, value: null })}>
              {t("Remove")}
            </button>
          {/if}
        </div>
        {#if inheritable.includes(name)}
          <p class="line dim small">
            {t("An earlier version of Skillscope stored a value of this name, perhaps for another skill.")}
            <button type="button" class="link" onclick={() => send({ ask: "inheritVariable", skill, name })}>
              {t("Give it to this skill")}
            </button>
          </p>
        {/if}
      </form>
    {/each}
  {/snippet}
</Loaded>
