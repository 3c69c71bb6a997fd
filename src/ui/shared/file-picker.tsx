import { gatherFiles, type NamedFile } from "inkling-search/files";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AddResult } from "./add-files.ts";

type OnFiles = (files: NamedFile[]) => void;

/** Takes files that are dropped anywhere on the page. */
export function DropTarget({ onFiles }: { onFiles: OnFiles }) {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          act(event);
        },
        { signal: listening.signal },
      );
    listen("dragover", () => setOver(true));
    listen("dragleave", (event) => setOver(event.relatedTarget !== null));
    listen("drop", (event) => {
      setOver(false);
      gatherFiles(event.dataTransfer!).then(onFiles);
    });
    return () => listening.abort();
  }, [onFiles]);
  return isOver ? <div class="drop-veil">Drop to add. Nothing leaves this device.</div> : null;
}

interface PickerProps {
  onFiles: OnFiles;
  folder?: boolean;
  accept?: string;
  children: ComponentChildren;
}

export function FilePicker({ onFiles, folder, accept, children }: PickerProps) {
  const pick = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    gatherFiles(input.files!).then(onFiles);
    // So that the same file can be chosen again.
    input.value = "";
  };
  return (
    <label class="button">
      <input
        type="file"
        class="unseen"
        multiple
        accept={accept}
        onChange={pick}
        {...{ webkitdirectory: folder }}
      />
      {children}
    </label>
  );
}

export function Failures({ failures }: Pick<AddResult, "failures">) {
  if (failures.length === 0) return null;
  return (
    <ul class="failures" aria-label="Files that were not added">
      {failures.map(({ path, cause }, at) => (
        <li key={at}>
          <b>{path}</b>: {cause}
        </li>
      ))}
    </ul>
  );
}
