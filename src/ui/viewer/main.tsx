/** The offline documentation viewer: `views` draws it, `reader` shows a page, and `storage` keeps the copies. */
import "../shared/base.css";
import "./viewer.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { downloads, own, theme } from "./state.ts";
import { App } from "./views/app.tsx";

effect(() => {
  document.documentElement.dataset.theme = theme.value ?? "system";
});
const root = document.getElementById("app")!;
root.replaceChildren();
downloads.open().then(() => {
  own.open();
  render(<App />, root);
});
