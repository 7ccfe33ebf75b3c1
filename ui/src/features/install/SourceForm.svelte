<!-- Asks for a source to install from. -->
<script lang="ts">
  import { pick } from "../../backend";
  import Menu from "../../parts/Menu.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();
  const fetching = useFetching();

  async function browse(kind: "folder" | "archive"): Promise<void> {
    const path = await app.attempt(pick(kind));
    if (path) await fetching.fetch(path);
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void fetching.fetch(fetching.source);
  }
</script>

<form class="line" {onsubmit}>
  <TextBox
    name="source"
    required
    aria-label={t("Source")}
    placeholder={t("owner/repo, an address, a folder or an archive")}
    bind:value={fetching.source}
  />
  <Menu
    label={t("Browse…")}
    groups={[
      [
        { label: t("A folder…"), run: () => browse("folder") },
        { label: t("An archive…"), run: () => browse("archive") },
      ],
    ]}
  >
    {t("Browse…")}
  </Menu>
  <button class={["button", { main: !fetching.fetched }]}>{t("Preview")}</button>
</form>
