<!-- Shows what is being approved. A skill that takes secrets is confirmed a second time, by their names. -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import { ask, type Approval, type Handle } from "../backend";
  import Safety from "../checks/Safety.svelte";
  import { listed } from "../parts/format";
  import Modal from "../parts/Modal.svelte";
  import Sandbox from "./Sandbox.svelte";

  const { skill, approval }: { skill: Handle; approval: Approval } = $props();
  const { name, path, scripts, variables, secrets, runner, digest } = $derived(approval);
  const review = live(() => ({ ask: "review", skill, text: null }));
  let isSecond = $state(false);
  let agreed = $state(false);
  const onclose = (): void => (app.dialog = undefined);

  async function approve(): Promise<void> {
    await app.attempt(ask({ ask: "approve", skill, digest, secrets }));
    onclose();
    app.lookAgain();
  }
</script>

{#if isSecond}
  <Modal title="Give {name} your secrets?" confirm="Give the secrets" disabled={!agreed} onconfirm={approve} {onclose}>
    <p>Skillscope masks these values in what a script prints, but a script can still send them anywhere.</p>
    <label class="line">
      <input type="checkbox" name="agreed" bind:checked={agreed} />Its scripts may have {listed(secrets)}
    </label>
  </Modal>
{:else}
  <Modal
    title="Approve the scripts of {name}?"
    confirm="Approve"
    onconfirm={() => (secrets.length > 0 ? (isSecond = true) : approve())}
    {onclose}
  >
    <p>A model that uses the Library can then run these files in {path}, with any arguments.</p>
    <pre class="note">{scripts.join("\n")}</pre>
    {#if variables.length > 0}<p>They get the variables {listed(variables.map(({ name }) => name))}.</p>{/if}
    <Sandbox {runner} />
    {#if review.value}
      <Safety
        points={review.value.points}
        onshow={(file, line) => ((app.editing = { skill, file, line }), onclose())}
      />
    {/if}
  </Modal>
{/if}
