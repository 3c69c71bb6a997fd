import type { Route } from "../route.ts";
import type { Docs } from "./open-set.ts";

/** A document, laid out for reading. */
export interface DocumentView {
  title?: string;
  /** Of a PDF, which can be zoomed. */
  print?: {
    /** The pages' width in pixels at which it can be read, or 0 if that of the column will do. */
    legibleWidth: number;
    /** The blank share of that width, on the left. */
    margin: number;
  };
  outline: { title: string; anchor: string; depth: number; element: Element }[];
  /** Marks the hit, if the place has one, and gives what should be scrolled to. */
  locate(place: Route): Promise<Range | Element | undefined>;
}

export interface ViewSource {
  docs: Docs;
  path: string;
  /** Aborts when the reader leaves the document. */
  signal: AbortSignal;
}
