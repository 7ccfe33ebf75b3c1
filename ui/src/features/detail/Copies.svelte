<!-- The files that go by one name, and the choice of one for every agent. -->
<script lang="ts">
  import type { NamedCopy } from "../../backend";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";
  import { keepOne } from "../changes/actions";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  /** `own` is the one that is open. */
  const { own, others }: { own: NamedCopy; others: NamedCopy[] } = $props();

  function users({ users }: NamedCopy): string {
    if (users.length === 0) return t("No agent uses it");
    return t("Used by {agents}", { agents: listed(users.map((agent) => workspace.nameOf(agent))) });
  }

  function compare(other: NamedCopy): void {
    app.dialog = { kind: "compare", left: own.id, right: other.id, heads: [own.path, other.path] };
  }
</script>

<section class="card" aria-label={t("Copies")}>
  <div class="line card-head">
    <b>{t("{total} copies", { total: others.length + 1 })}</b>
    <button class="link end" onclick={() => keepOne(workspace, [own.id], true)}>
      {t("Keep this copy for every agent…")}
    </button>
  </div>
  <ul class="plain">
    <li>
      <p class="path">{own.path}</p>
      <p class="dim small">{t("This copy")} · {users(own)}</p>
    </li>
    {#each others as other (other.id)}
      <li class="line">
        <div>
          <button class="link path" onclick={() => list.reveal(other.id)}>{other.path}</button>
          <p class="dim small">{other.identical ? t("Identical") : t("Differs")} · {users(other)}</p>
        </div>
        <span class="end"></span>
        {#if !other.identical}
          <button class="link" onclick={() => compare(other)}>{t("Compare")}</button>
          <button class="link" onclick={() => keepOne(workspace, [other.id], true)}>{t("Keep that one…")}</button>
        {/if}
      </li>
    {/each}
  </ul>
</section>

<style>
  li {
    padding: 6px 14px;
    gap: 14px;
    border-top: 1px solid var(--line);
  }
</style>
