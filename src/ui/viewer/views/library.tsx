import { type DocSet, messageOf, plural } from "inkling-search/internal";
import { useEffect, useState } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { Alert } from "../../shared/alert.tsx";
import { Failures, FilePicker } from "../../shared/file-picker.tsx";
import { Icon } from "../../shared/icon.tsx";
import { readingPane } from "../reader/arrive.ts";
import { offerDownload } from "../reader/download.ts";
import { hrefOf } from "../route.ts";
import { downloads } from "../state.ts";
import { APP, keyOf, MODELS } from "../storage/downloads.ts";
import { namesOf } from "../storage/problems.ts";
import { exportSet } from "../storage/transfer.ts";
import { DownloadRow } from "./download-row.tsx";
import { OwnFilesSection } from "./own-files-section.tsx";
import { importing, importSets } from "./receive.ts";

/** The first view: what can be saved on this device, and what is. */
export function Library() {
  const unchecked = Object.entries(downloads.copyStates.value).filter(
    ([, { saved, isWhole }]) => saved && isWhole === undefined,
  );
  useEffect(
    () => void (unchecked.length > 0 && downloads.checkAll()),
    [String(unchecked.map(([key]) => key))],
  );
  const { path, failures } = importing.value;
  return (
    <div class="sheet">
      <header>
        <h1>Library</h1>
        <p class="faint">Install a set to search and read it without a network.</p>
      </header>
      <Obstacles />
      <section>
        <div class="section-head">
          <h2 class="label">Documentation</h2>
          {downloads.canSave.value && (
            <FilePicker onFiles={importSets}>
              <Icon name="upload" />
              Import a set
            </FilePicker>
          )}
        </div>
        <ul class="rows">
          {downloads.sets.value.map((set) => (
            <SetRow key={set.id} set={set} />
          ))}
        </ul>
        <div role="status">
          {path && <p class="faint">Importing {path}…</p>}
          <Failures failures={failures} />
        </div>
      </section>
      {(downloads.offer(MODELS) ?? downloads.copyState(MODELS).saved) && (
        <section>
          <h2 class="label">Smarter search</h2>
          <ul class="rows">
            <DownloadRow
              id={MODELS}
              name="Language models"
              detail="Better answers to questions in your own words"
              remark={remarkOnModels()}
            />
          </ul>
        </section>
      )}
      <OwnFilesSection />
      <Storage />
    </div>
  );
}

function SetRow({ set }: { set: DocSet }) {
  const [{ isBusy, problem }, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const save = async () => {
    if (isBusy) return;
    setState({ isBusy: true });
    try {
      const file = await exportSet(set);
      offerDownload(file, file.name);
      setState({});
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
  };
  const href = hrefOf({ page: `${set.id}/${set.home ?? ""}` });
  return (
    <DownloadRow id={keyOf(set.id)} name={set.title} href={href} detail={plural(set.pageCount, "page")}>
      <Alert text={problem} />
      <button type="button" class="quiet" aria-disabled={isBusy} onClick={save}>
        {isBusy ? "Exporting…" : "Export"}
      </button>
    </DownloadRow>
  );
}

function remarkOnModels(): string | undefined {
  const sets = downloads.sets.value.filter((set) => !downloads.hasModelsOf(set));
  const { saved, progress } = downloads.copyState(MODELS);
  if (!saved || progress !== undefined || sets.length === 0) return undefined;
  const remedy = downloads.isOutdated(MODELS) ? " Update brings the host's." : "";
  return `Not used when searching ${namesOf(sets)}, made for other models.${remedy}`;
}

function Obstacles() {
  const missing = downloads.setsOutOfReach.value;
  const [isTrying, setTrying] = useState(false);
  const retry = async () => {
    setTrying(true);
    await downloads.refresh();
    setTrying(false);
    // The button has gone.
    if (document.activeElement === document.body) readingPane().focus();
  };
  return (
    <>
      {downloads.host.isUnreachable.value && (
        <div class="notice actions">
          <p class="row-text" role="status">
            The host cannot be reached, so only what is saved on this device is shown.
            {missing.length > 0 && ` Not installed: ${namesOf(missing)}.`}
          </p>
          <button type="button" onClick={retry}>
            {isTrying ? "Trying…" : "Try again"}
          </button>
        </div>
      )}
      {!downloads.canSave.value && (
        <p class="notice">
          Nothing can be saved for offline use here:{" "}
          {isSecureContext ? "this browser refuses the storage." : "that needs HTTPS."} Searching and reading
          still work.
        </p>
      )}
    </>
  );
}

function Storage() {
  const { usedBytes, quotaBytes, isPersistent } = downloads.storage.value;
  const app = downloads.offer(APP);
  if (usedBytes === undefined || !quotaBytes) return null;
  const isEmpty = !downloads.copyState(APP).saved;
  return (
    <section class="storage">
      <h2 class="label">Storage</h2>
      <p>
        {prettyBytes(usedBytes)} used, of {prettyBytes(quotaBytes)} that this browser allows.
      </p>
      <p class="faint">
        {isEmpty
          ? app && `The first install also saves the viewer itself, ${prettyBytes(app.bytes)}.`
          : isPersistent
            ? "The browser has agreed to keep it."
            : "The browser has not agreed to keep it, and may clear it when space runs low. Installing the viewer as an app, from the browser's menu, usually changes that."}
      </p>
      {!isEmpty && !isPersistent && (
        <button type="button" onClick={() => downloads.persist()}>
          Ask again
        </button>
      )}
    </section>
  );
}
