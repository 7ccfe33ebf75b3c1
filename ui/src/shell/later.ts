// Everything that the first paint does not need. It is loaded right after it.
export * as listParts from "../features/list/later";
export { default as DailyCheck } from "../features/sources/DailyCheck.svelte";
export { default as Background } from "../features/sync/Background.svelte";
export { default as Dialogs } from "./Dialogs.svelte";
export { default as Page } from "./Page.svelte";
