import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Shelf } from "../shared/shelf.ts";

export interface OwnFiles {
  shelf: Shelf;
  /** Unknown until they have been listed. */
  count?: number;
  /** Is replaced whenever the same query could get another answer. */
  version: object;
}

/** The visitor's files, which stay in the browser until they are removed. */
export function useOwnFiles(hasModels: boolean): OwnFiles {
  const models = useRef<false | undefined>(false);
  models.current = hasModels ? undefined : false;
  const [shelf] = useState(() => new Shelf(`demo:${location.pathname}`, () => ({ models: models.current })));
  const [isOpen, setOpen] = useState(false);
  useEffect(() => void shelf.open().then(() => setOpen(true)), []);

  const documents = shelf.documents.value;
  const hasDocuments = documents.length > 0;
  useEffect(() => {
    if (!hasDocuments) return;
    // So that the first query's time is its own. A failure shows in that query.
    const opening = shelf.collection();
    opening.then((collection) => (hasModels ? collection.load("rerank") : undefined)).catch(() => {});
  }, [hasModels, hasDocuments]);

  const version = useMemo(() => ({}), [documents, hasModels, shelf.embedded.value === undefined]);
  return { shelf, count: isOpen ? documents.length : undefined, version };
}
