import { useRef } from "preact/hooks";
import { FilePicker } from "../../shared/file-picker.tsx";
import { Icon } from "../../shared/icon.tsx";
import { offerToRemoveAll, ShelfStatus } from "../../shared/shelf-status.tsx";
import { hrefOf } from "../route.ts";
import { downloads, own } from "../state.ts";
import { MODELS } from "../storage/downloads.ts";
import { OWN, OWN_TITLE } from "../storage/own-files.ts";
import { receive } from "./receive.ts";

export function OwnFilesSection() {
  const documents = own.documents.value;
  const heading = useRef<HTMLHeadingElement>(null);
  const remove = (path: string) => (click: MouseEvent) => {
    // The next row moves under the pointer, and must not take the rest of a double click.
    if (click.detail > 1) return;
    heading.current!.focus({ preventScroll: true });
    own.remove([path]);
  };
  return (
    <section>
      <div class="section-head">
        <h2 class="label" tabIndex={-1} ref={heading}>
          {OWN_TITLE}
        </h2>
        {documents.length > 1 && (
          <button type="button" class="quiet" onClick={() => offerToRemoveAll(own)}>
            Remove all
          </button>
        )}
      </div>
      <div class="drop-zone">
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
        <ShelfStatus shelf={own} />
        {documents.length > 0 && !downloads.copyState(MODELS).saved && (
          <p class="faint">
            Your files are searched by keyword only.{" "}
            {downloads.offer(MODELS)
              ? "To search them by meaning too, install the language models above."
              : "Search by meaning needs language models, which are not on offer here."}
          </p>
        )}
      </div>
      {documents.length > 0 && (
        <ul class="rows own-files" aria-label={OWN_TITLE}>
          {documents.map(({ path, title }) => (
            <li key={path}>
              <a href={hrefOf({ page: `${OWN}/${path}` })}>{title}</a>
              <span class="faint">{path !== title && path}</span>
              <button type="button" class="quiet" aria-label={`Remove ${path}`} onClick={remove(path)}>
                <Icon name="close" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
