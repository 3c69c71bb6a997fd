import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { Alert } from "../../shared/alert.tsx";
import { Icon } from "../../shared/icon.tsx";
import { downloads } from "../state.ts";
import { APP } from "../storage/downloads.ts";
import { mayRemove, mayUpdate } from "./questions.ts";

interface Props {
  /** Its key among the downloads. */
  id: string;
  name: string;
  href?: string;
  detail: string;
  /** Said under the detail. */
  remark?: string;
  /** What else can be done with a whole copy. */
  children?: ComponentChildren;
}

/** A set or the models: its state on this device, and what can be done about it. */
export function DownloadRow({ id, name, href, detail, remark, children }: Props) {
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
  const row = useFocusKeeper();
  const isAsking = useRef(false);
  const after = (mayDo: typeof mayRemove, act: () => void) => async () => {
    if (isAsking.current) return;
    isAsking.current = true;
    const isAgreed = await mayDo(id, name);
    isAsking.current = false;
    if (isAgreed) act();
  };
  // Each button has a key, so that one never turns into another while it has the focus.
  return (
    <li class="row" aria-label={name} tabIndex={-1} ref={row} onClickCapture={ignoreSecondClick}>
      <div class="row-text">
        <h3>{href ? <a href={href}>{name}</a> : name}</h3>
        <p class="faint">
          {detail} · {prettyBytes((saved ?? offer)?.bytes ?? 0)}
        </p>
        {remark && <p class="faint">{remark}</p>}
      </div>
      <p class={`state ${state ?? ""}`} role="status">
        {state === "ready" && <Icon name="check" />}
        {state &&
          { ready: "Ready offline", checking: "Checking files…", damaged: "Files are missing" }[state]}
      </p>
      {progress === undefined ? (
        <div class="actions" key="idle">
          {state === "ready" && children}
          {(saved || isPartial) && (
            <button
              key="remove"
              type="button"
              class="quiet"
              onClick={after(mayRemove, () => downloads.remove(id))}
            >
              Remove
            </button>
          )}
          {action && offer && (
            <button
              key={action}
              type="button"
              class="primary"
              disabled={!downloads.canSave.value}
              onClick={after(mayUpdate, () => downloads.install(id))}
            >
              <Icon name="download" />
              {action}
            </button>
          )}
        </div>
      ) : (
        <div class="actions" key="saving">
          {/* First, so that it does not come to lie under the finger that pressed Install. */}
          <button type="button" onClick={() => downloads.pause(id)}>
            Pause
          </button>
          <progress aria-label={`Saving ${name}`} value={progress} />
          <span class="faint percent">{Math.round(100 * progress)}%</span>
        </div>
      )}
      <Alert
        text={problem && state === "ready" ? `${problem} The copy that you had is unchanged.` : problem}
      />
    </li>
  );
}

/** The first half of a double click has changed which button is under the pointer. */
function ignoreSecondClick(click: MouseEvent): void {
  if (click.detail > 1) click.stopPropagation();
}

/** The row takes the focus of a button that goes, and the page that of a row. No key does harm there. */
function useFocusKeeper() {
  const row = useRef<HTMLLIElement>(null);
  const hasFocus = () => row.current?.contains(document.activeElement);
  const hadFocus = hasFocus();
  useLayoutEffect(() => {
    if (hadFocus && !hasFocus()) row.current!.focus({ preventScroll: true });
  });
  useLayoutEffect(() => {
    const element = row.current!;
    return () => {
      if (element.contains(document.activeElement)) element.closest("main")?.focus({ preventScroll: true });
    };
  }, []);
  return row;
}

/** Nothing works offline without the app, so its files count too. */
function stateOf(key: string): "ready" | "checking" | "damaged" | undefined {
  const copyStates = [downloads.copyState(key), downloads.copyState(APP)];
  if (!copyStates[0]!.saved) return undefined;
  if (!downloads.canSave.value || copyStates.some(({ saved, isWhole }) => !saved || isWhole === false))
    return "damaged";
  return copyStates.every(({ isWhole }) => isWhole) ? "ready" : "checking";
}
