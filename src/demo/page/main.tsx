import "../../ui/base.css";
import "./demo.css";
import { openSite } from "inkling-search";
import { render } from "preact";
import { messageOf } from "../../ui/text.ts";
import { Workbench } from "./workbench.tsx";

const root = document.getElementById("workbench")!;
root.replaceChildren();
openSite().then(
  (site) => render(<Workbench site={site} />, root),
  (error) =>
    render(
      <p class="problem" role="alert">
        {messageOf(error)}
      </p>,
      root,
    ),
);
