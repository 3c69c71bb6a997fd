/** The offline documentation viewer: `views` draws it, `reader` shows a page, and `storage` keeps the copies. */
import "../shared/base.css";
import "./viewer.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { downloads, own, theme } from "./state.ts";
import { reloadWhenAppIsGone } from "./storage/running-app.ts";
import { App } from "./views/app.tsx";

effect(() => {
  document.documentElement.dataset.theme = theme.value ?? "system";
});
const root = document.getElementById("app")!;
// Turning to search is when a redeploy has to be known.
root.addEventListener(
  "focusin",
  ({ target }) => (target as Element).closest("search") && downloads.host.check(),
);
reloadWhenAppIsGone(downloads.host, () => downloads.isSaving || own.isAdding);
downloads.open().then(() => {
  own.open();
  root.replaceChildren();
  render(<App />, root);
});
