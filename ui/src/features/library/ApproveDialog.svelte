<!-- Shows what is being approved. A skill that takes secrets is confirmed a second time, by their names. -->
<script lang="ts">
  import { ask, type Approval, type Handle } from "../../backend";
  import Modal from "../../parts/Modal.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { listed, t } from "../../words";
  import SkillReview from "../review/SkillReview.svelte";
  import Sandbox from "./Sandbox.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const { skill, approval }: { skill: Handle; approval: Approval } = $props();
  const { name, path, scripts, variables, secrets, runner, digest } = $derived(approval);
  const review = live(() => ({ ask: "review", skill }));
  let isSecond = $state(false);
  let agreed = $state(false);
  const onclose = (): void => (app.dialog = undefined);

  async function approve(): Promise<void> {
    await app.attempt(ask({ ask: "approve", skill, digest, secrets }));
    onclose();
    workspace.lookAgain();
  }

  async function goOn(): Promise<void> {
    if (secrets.length > 0) isSecond = true;
    else await approve();
  }

  function onshow(file: string, line: number): void {
    workspace.editing = { skill, file, line };
    onclose();
  }
</script>

{#if isSecond}
  <Modal
    title={t("Let {name} use your secrets?", { name })}
    confirm={t("Allow access")}
    disabled={!agreed}
    onconfirm={approve}
    {onclose}
  >
    <p>{t("Skillscope masks these values in what a script prints, but a script can still send them anywhere.")}</p>
    <label class="line">
      <input type="checkbox" name="agreed" bind:checked={agreed} />{t("Its scripts may use {names}", {
        names: listed(secrets),
      })}
    </label>
  </Modal>
{:else}
  <Modal title={t("Approve the scripts of {name}?", { name })} confirm={t("Approve")} onconfirm={goOn} {onclose}>
    <p>
      <Sentence
        text={t("A model that uses the Library can then run these files in {path}, with any arguments.", { path })}
      />
    </p>
    <pre class="note">{scripts.join("\n")}</pre>
    {#if variables.length > 0}<p>
        {t("They get the variables {names}.", { names: listed(variables.map(({ name }) => name)) })}
      </p>{/if}
    <Sandbox {runner} />
    {#if review.value}
      <SkillReview review={review.value} {onshow} />
    {/if}
  </Modal>
{/if}
