import { plural } from "inkling-search/internal";
import { useEffect, useRef } from "preact/hooks";
import { Alert } from "../../shared/alert.tsx";
import { Failures, FilePicker } from "../../shared/file-picker.tsx";
import { Icon } from "../../shared/icon.tsx";
import { hrefOf } from "../route.ts";
import { own } from "../state.ts";
import { OWN, OWN_TITLE } from "../storage/own-files.ts";
import { receive } from "./receive.ts";

export function OwnFilesSection() {
  const [documents, result, embedded] = [own.documents.value, own.result.value, own.embedded.value];
  const zone = useRef<HTMLDivElement>(null);
  const isAdding = result?.isDone === false;
  useEffect(() => {
    if (isAdding) zone.current!.scrollIntoView({ block: "center" });
  }, [isAdding]);
  const removeAll = () =>
    confirm(`Remove ${plural(documents.length, "file")} from this viewer?`) &&
    own.remove(documents.map(({ path }) => path));
  return (
    <section>
      <div class="section-head">
        <h2 class="label">{OWN_TITLE}</h2>
        {documents.length > 1 && (
          <button type="button" class="quiet" onClick={removeAll}>
            Remove all
          </button>
        )}
      </div>
      <div class="drop-zone" ref={zone}>
        <p>
          Drop HTML, Markdown, text or PDF files here, or a folder or a zip.
          <br />
          <span class="faint">They never leave this device.</span>
        </p>
        <div class="actions">
          <FilePicker onFiles={receive}>Choose files</FilePicker>
          <FilePicker onFiles={receive} folder>
            Choose a folder
          </FilePicker>
        </div>
        <p role="status" class="intake">
          {result && `${result.isDone ? "Added" : "Adding…"} ${plural(result.added.length, "file")}.`}
          {!!result?.replaced && ` ${result.replaced} replaced a file of the same name.`}
          {!!result?.failures.length && ` ${result.failures.length} could not be added:`}
        </p>
        <Failures failures={result?.failures ?? []} />
        {embedded !== undefined && (
          <p class="faint">Preparing search by meaning: {Math.floor(100 * embedded)}%</p>
        )}
        <Alert text={own.problem.value} />
      </div>
      {documents.length > 0 && (
        <ul class="rows own-files" aria-label={OWN_TITLE}>
          {documents.map(({ path, title }) => (
            <li key={path}>
              <a href={hrefOf({ page: `${OWN}/${path}` })}>{title}</a>
              <span class="faint">{path !== title && path}</span>
              <button
                type="button"
                class="quiet"
                aria-label={`Remove ${path}`}
                onClick={() => own.remove([path])}
              >
                <Icon name="close" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
