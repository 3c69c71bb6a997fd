import { plural } from "inkling-search/internal";
import { useEffect, useRef } from "preact/hooks";
import { askToConfirm } from "./confirm.tsx";
import { Failure } from "./failure.tsx";
import { Failures } from "./file-picker.tsx";
import type { Intake, Shelf } from "./shelf.ts";

/** What is happening to the reader's files, and what came of the last add. It comes into view when one begins. */
export function ShelfStatus({ shelf }: { shelf: Shelf }) {
  const [intake, embedded] = [shelf.intake.value, shelf.embedded.value];
  const status = useRef<HTMLParagraphElement>(null);
  const { isAdding } = shelf;
  useEffect(() => {
    if (isAdding) status.current!.scrollIntoView({ block: "center" });
  }, [isAdding]);
  return (
    <>
      <p role="status" class="intake" ref={status}>
        {intake && summaryOf(intake)}
      </p>
      {intake && isAdding && (
        <progress
          aria-label="Adding files"
          max={intake.totalCount}
          {...(intake.totalCount && { value: intake.readCount })}
        />
      )}
      <Failures failures={intake?.failures ?? []} />
      {embedded !== undefined && !shelf.problem.value && (
        <p class="faint">Preparing search by meaning: {Math.floor(100 * embedded)}%</p>
      )}
      <Failure problem={shelf.problem.value} />
    </>
  );
}

/** Removes all the files, if the reader confirms it. */
export async function offerToRemoveAll(shelf: Shelf): Promise<void> {
  const paths = shelf.documents.value.map(({ path }) => path);
  const title = `Remove ${plural(paths.length, "file")} from this browser?`;
  if (await askToConfirm({ title, detail: "The originals stay where they are.", action: "Remove" }))
    await shelf.remove(paths);
}

function summaryOf({ phase, added, removed, skipped, unchanged, renamed, failures }: Intake): string {
  if (phase === "waiting") return "Waiting for files that are being added in another tab…";
  const files = (paths: string[]) => plural(paths.length, "file");
  return [
    `${phase === "done" ? "Added" : "Adding…"} ${files(added)}.`,
    removed.length > 0 && `Removed ${files(removed)}.`,
    skipped.length > 0 && `Skipped ${files(skipped)}.`,
    unchanged.length > 0 && `You already had ${files(unchanged)}.`,
    renamed.length > 0 && `Kept both, with the new as “${renamed[0]}”${renamed[1] ? " and so on" : ""}.`,
    failures.length > 0 && `${failures.length} could not be added:`,
  ]
    .filter(Boolean)
    .join(" ");
}
