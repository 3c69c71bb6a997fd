import type { ComponentChildren } from "preact";
import prettyBytes from "pretty-bytes";
import { Alert } from "../../shared/alert.tsx";
import { Icon } from "../../shared/icon.tsx";
import { downloads } from "../state.ts";
import { APP } from "../storage/downloads.ts";

interface Props {
  /** Its key among the downloads. */
  id: string;
  name: string;
  href?: string;
  detail: string;
  /** What else can be done with a whole copy. */
  children?: ComponentChildren;
}

/** A set or the models: its state on this device, and what can be done about it. */
export function DownloadRow({ id, name, href, detail, children }: Props) {
  const { saved, isPartial, progress, problem } = downloads.copyState(id);
  const offer = downloads.offer(id);
  const state = stateOf(id);
  const action = downloads.isOutdated(id)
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
            <button type="button" class="quiet" onClick={() => downloads.remove(id)}>
              Remove
            </button>
          )}
          {action && offer && (
            <button
              type="button"
              class="primary"
              disabled={!downloads.canSave.value}
              onClick={() => downloads.install(id)}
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
          <button type="button" onClick={() => downloads.pause(id)}>
            Pause
          </button>
        </div>
      )}
      <Alert
        text={problem && state === "ready" ? `${problem} The copy that you had is unchanged.` : problem}
      />
    </li>
  );
}

/** Nothing works offline without the app, so its files count too. */
function stateOf(key: string): "ready" | "checking" | "damaged" | undefined {
  const copyStates = [downloads.copyState(key), downloads.copyState(APP)];
  if (!copyStates[0]!.saved) return undefined;
  if (!downloads.canSave.value || copyStates.some(({ saved, isWhole }) => !saved || isWhole === false))
    return "damaged";
  return copyStates.every(({ isWhole }) => isWhole) ? "ready" : "checking";
}
