import "../shared/base.css";
import "./viewer.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { own, shelf, theme } from "./state.ts";
import { App } from "./views/app.tsx";

effect(() => {
  document.documentElement.dataset.theme = theme.value ?? "system";
});
const root = document.getElementById("app")!;
root.replaceChildren();
shelf.open().then(() => {
  own.open();
  render(<App />, root);
});
