import { mount } from "svelte";
import Window from "./shell/Window.svelte";
import { App } from "./state/app.svelte";
import { Workspace } from "./state/workspace.svelte";
import "./style.css";

const workspace = new Workspace(new App());
void workspace.refresh();
mount(Window, { target: document.body, props: { workspace } });
