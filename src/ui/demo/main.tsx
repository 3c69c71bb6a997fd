/** The demo page, which shows each stage and each list of a query. */
import "../shared/base.css";
import "./demo.css";
import { openSite } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { render } from "preact";
import { Failure } from "../shared/failure.tsx";
import { Workbench } from "./workbench.tsx";

const root = document.getElementById("workbench")!;
root.replaceChildren();
show();

async function show(): Promise<void> {
  render(null, root);
  try {
    render(<Workbench site={await openSite()} awaits={root.dataset.awaits} />, root);
  } catch (error) {
    const problem = { headline: "Search could not be loaded.", cause: messageOf(error), retry: show };
    render(<Failure problem={problem} />, root);
  }
}
