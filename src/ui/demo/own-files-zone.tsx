import type { NamedFile } from "inkling-search/files";
import { plural } from "inkling-search/internal";
import { DropTarget, FilePicker } from "../shared/file-picker.tsx";
import type { Shelf } from "../shared/shelf.ts";
import { offerToRemoveAll, ShelfStatus } from "../shared/shelf-status.tsx";

/** Where the visitor's own files are added and removed. */
export function OwnFilesZone({ shelf, onFiles }: { shelf: Shelf; onFiles(files: NamedFile[]): void }) {
  const count = shelf.documents.value.length;
  return (
    <section class="drop-zone" aria-labelledby="own-title">
      <h2 id="own-title">Try it on your own files</h2>
      <p class="faint">
        Drop HTML, Markdown, text or PDF anywhere on this page, or a folder or a zip. They stay in this
        browser.
      </p>
      <div class="actions">
        <FilePicker onFiles={onFiles}>Choose files</FilePicker>
        {count > 0 && (
          <button type="button" onClick={() => offerToRemoveAll(shelf)}>
            Remove them
          </button>
        )}
      </div>
      <ShelfStatus shelf={shelf} />
      {count > 0 && <p>{plural(count, "file")} can be searched in the box above.</p>}
      <DropTarget onFiles={onFiles} />
    </section>
  );
}
