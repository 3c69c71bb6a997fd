/** The demo page, which shows each stage and each list of a query. */
import { Alert } from "../shared/alert.tsx";
import "../shared/base.css";
import "./demo.css";
import { openSite } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { render } from "preact";
import { Workbench } from "./workbench.tsx";

const root = document.getElementById("workbench")!;
root.replaceChildren();
show().catch((error) => render(<Alert text={messageOf(error)} />, root));

async function show(): Promise<void> {
  const { awaits } = root.dataset;
  const site = await openSite();
  render(<Workbench site={site} isPreparing={!!awaits} />, root);
  if (!awaits || site.stages.includes("model")) return;
  await fetch(awaits);
  render(<Workbench site={await openSite()} isPreparing={false} />, root);
  await site.close();
}
