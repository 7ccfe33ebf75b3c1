import { mount } from "svelte";
import App from "./app/App.svelte";
import { app } from "./app/state.svelte";
import "./style.css";

void app.refresh();
mount(App, { target: document.body });
