// The parts of the main view that its first rows do not need.
export { default as Detail } from "../detail/Detail.svelte";
export { default as Finder } from "./Finder.svelte";
export { default as Overview } from "../overview/Overview.svelte";
export { default as SelectionBar } from "./SelectionBar.svelte";
