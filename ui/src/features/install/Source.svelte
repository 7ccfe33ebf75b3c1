<!-- Asks for a source, and shows the skills found in it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { useFetching } from "../../state/context";
  import { t } from "../../words";
  import Offers from "./Offers.svelte";
  import SourceForm from "./SourceForm.svelte";

  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
</script>

<SourceForm />
{@render progress()}
{#if fetching.fetched}
  {#key fetching.fetched}<Offers fetched={fetching.fetched} />{/key}
{:else}
  <p class="dim">{t("You see what a source holds before anything is installed, and nothing in it is run.")}</p>
  <table class="rows" aria-label={t("Kinds of source")}>
    <tbody>
      <tr>
        <th class="tight"><code>owner/repo/path@skill#ref</code></th><td>
          {t("GitHub. The path, the skill and the ref are optional.")}
        </td>
      </tr>
      <tr>
        <th class="tight"><code>git@host:team/skills.git</code></th><td>
          {t("Any git address, or the address of a page in a repository, with your own credentials.")}
        </td>
      </tr>
      <tr>
        <th class="tight"><code>npx skills add owner/repo --skill a</code></th><td>
          {t("Another installer's command, which is read and not run.")}
        </td>
      </tr>
      <tr>
        <th class="tight"><code>https://example.com</code></th><td>
          {t("A site with a .well-known index of skills.")}
        </td>
      </tr>
      <tr>
        <th class="tight"><code>~/Downloads/notes.zip</code></th><td>
          {t("A folder, .zip, .skill or .tar.gz. You can also drop it on this window.")}
        </td>
      </tr>
    </tbody>
  </table>
{/if}
