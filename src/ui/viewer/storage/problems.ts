/** Failures in a reader's words. The library's own messages name files and commands, which suits a site's owner. */
import { InklingError } from "inkling-search";
import { messageOf } from "inkling-search/internal";

const MAX_NAMES = 3;
const FAULTY = "A file is missing or damaged.";
const NO_MODELS = "The language models could not be run.";

const CAUSES: Partial<Record<InklingError["code"], string>> = {
  network: "The host cannot be reached.",
  "blob-missing": FAULTY,
  "blob-corrupt": FAULTY,
  "no-index": FAULTY,
  "newer-format": "A set needs a newer viewer. Reload the page.",
  "worker-failed": "A part of the viewer could not be run.",
  "model-crashed": NO_MODELS,
  "model-failed": NO_MODELS,
  "model-unsupported": NO_MODELS,
};

export function causeOf(error: unknown): string {
  return (error instanceof InklingError && CAUSES[error.code]) || messageOf(error);
}

export function namesOf(sets: readonly { title: string }[]): string {
  if (sets.length === 0) return "its sets";
  return sets.length > MAX_NAMES
    ? `${sets.length} sets`
    : new Intl.ListFormat("en").format(sets.map(({ title }) => title));
}
