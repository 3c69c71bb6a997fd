import type { ComponentChildren } from "preact";
import prettyBytes from "pretty-bytes";
import { Icon } from "../../shared/icon.tsx";
import { shelf } from "../state.ts";
import { APP } from "../storage/downloads.ts";

interface Props {
  /** Its key on the shelf. */
  id: string;
  name: string;
  href?: string;
  detail: string;
  /** What else can be done with a whole copy. */
  children?: ComponentChildren;
}

/** A set or the models: its state on this device, and what can be done about it. */
export function ShelfRow({ id, name, href, detail, children }: Props) {
  const { saved, isPartial, progress, problem } = shelf.holding(id);
  const offer = shelf.offer(id);
  const state = stateOf(id);
  const action = shelf.isOutdated(id)
    ? "Update"
    : state === "damaged"
      ? "Repair"
      : saved
        ? undefined
        : isPartial
          ? "Resume"
          : "Install";
  return (
    <li class="row" aria-label={name}>
      <div class="row-text">
        <h3>{href ? <a href={href}>{name}</a> : name}</h3>
        <p class="faint">
          {detail} · {prettyBytes((saved ?? offer)?.bytes ?? 0)}
        </p>
      </div>
      <p class={`state ${state ?? ""}`} role="status">
        {state === "ready" && <Icon name="check" />}
        {state &&
          { ready: "Ready offline", checking: "Checking files…", damaged: "Files are missing" }[state]}
      </p>
      {progress === undefined ? (
        <div class="actions">
          {state === "ready" && children}
          {(saved || isPartial) && (
            <button type="button" class="quiet" onClick={() => shelf.remove(id)}>
              Remove
            </button>
          )}
          {action && offer && (
            <button
              type="button"
              class="primary"
              disabled={!shelf.canSave.value}
              onClick={() => shelf.install(id)}
            >
              <Icon name="download" />
              {action}
            </button>
          )}
        </div>
      ) : (
        <div class="actions">
          <progress aria-label={`Saving ${name}`} value={progress} />
          <span class="faint percent">{Math.round(100 * progress)}%</span>
          <button type="button" onClick={() => shelf.pause(id)}>
            Pause
          </button>
        </div>
      )}
      {problem && (
        <p class="problem" role="alert">
          {problem} {state === "ready" && "The copy that you had is unchanged."}
        </p>
      )}
    </li>
  );
}

/** Nothing works offline without the app, so its files count too. */
function stateOf(key: string): "ready" | "checking" | "damaged" | undefined {
  const holdings = [shelf.holding(key), shelf.holding(APP)];
  if (!holdings[0]!.saved) return undefined;
  if (!shelf.canSave.value || holdings.some(({ saved, isWhole }) => !saved || isWhole === false))
    return "damaged";
  return holdings.every(({ isWhole }) => isWhole) ? "ready" : "checking";
}
