<!-- What a change leaves out, by skill, with the reason and a tick to include it where that makes sense. -->
<script lang="ts">
  import type { LeftOutSkill } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import { t } from "../../words";
  import type { Inclusions } from "./inclusions.svelte";

  const { skills, inclusions }: { skills: LeftOutSkill[]; inclusions: Inclusions } = $props();

  /** In a change for several agents, each may give its own reason. */
  const UNFOLDED = 2;

  const whole = $derived(skills.filter(({ is_partial }) => !is_partial).length);
  const rows = $derived(inclusions.among(skills));

  function heading(): string {
    if (skills.length === 0) return t("Nothing is left out");
    if (whole === skills.length) return t("{skills} left out", { skills: skillCount(whole) });
    const partly = skillCount(skills.length - whole);
    if (whole === 0) return t("{skills} left out in part", { skills: partly });
    return t("{skills} left out, and {partly} in part", { skills: skillCount(whole), partly });
  }
</script>

{#if rows.length > 0}
  <section class="card" aria-label={t("Left out")}>
    <b class="heading">{heading()}</b>
    <Long items={rows}>
      {#snippet children(shown)}
        <ul class="plain">
          {#each shown as skill (skill.name)}
            {const reasons = $derived(skill.reason.split("\n"))}
            <li class="line">
              <div title={skill.path}>
                <b>{skill.name}</b>
                <p class="dim">{reasons.slice(0, UNFOLDED).join("\n")}</p>
                {#if reasons.length > UNFOLDED}
                  <details class="dim">
                    <summary>
                      {t("{total, plural, one {# more reason} other {# more reasons}}", {
                        total: reasons.length - UNFOLDED,
                      })}
                    </summary>
                    <p>{reasons.slice(UNFOLDED).join("\n")}</p>
                  </details>
                {/if}
              </div>
              <div class="end choices">
                {#each Object.entries(skill.choices) as [label, ids = []] (label)}
                  <label class="line">
                    <input
                      type="checkbox"
                      aria-label={`${label}: ${skill.name}`}
                      checked={inclusions.has(ids)}
                      onchange={() => inclusions.toggle(skill, ids)}
                    />
                    {label}
                  </label>
                {/each}
              </div>
            </li>
          {/each}
        </ul>
      {/snippet}
    </Long>
  </section>
{/if}

<style>
  .heading {
    display: block;
  }
  .heading,
  li {
    padding: 8px 14px;
  }
  li {
    align-items: start;
    gap: 14px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  li b {
    font-weight: 500;
  }
  p {
    white-space: pre-line;
  }
  summary {
    cursor: pointer;
  }
  .choices {
    flex: none;
  }
</style>
