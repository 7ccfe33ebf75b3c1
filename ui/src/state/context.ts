// How a component reaches the state: through the workspace that it is drawn in.
import { createContext } from "svelte";
import type { App } from "./app.svelte";
import type { Fetching } from "./fetching.svelte";
import type { List } from "./list.svelte";
import type { Workspace } from "./workspace.svelte";

export const [useWorkspace, provideWorkspace] = createContext<Workspace>();

export const useApp = (): App => useWorkspace().app;
export const useList = (): List => useWorkspace().list;
export const useFetching = (): Fetching => useWorkspace().fetching;
