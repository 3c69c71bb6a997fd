import { groupBy } from "../../../core/util/maps.ts";
import { analyserOf, type State, type StoredSegment } from "./state.ts";

/** Erasing one document rewrites its segment, which at this size takes a second or two. */
export const MAX_SEGMENT_CHUNKS = 5000;
/** So many segments of like size become one, so a chunk is rewritten about six times in all. */
const MERGE_FACTOR = 4;

export function isStale(segment: StoredSegment, state: State): boolean {
  return segment.analyser !== analyserOf(state);
}

/** The segments to index again as one, if there is anything to do. */
export function nextMerge(state: State): StoredSegment[] | undefined {
  const dirty = state.segments.find((segment) => segment.deleted.length > 0 || isStale(segment, state));
  if (dirty) return [dirty];

  const tiers = groupBy(
    state.segments.filter(({ living }) => living <= MAX_SEGMENT_CHUNKS / 2),
    ({ language, living }) => `${language} ${Math.floor(Math.log2(living) / Math.log2(MERGE_FACTOR))}`,
  );
  for (const tier of tiers.values()) {
    let chunks = 0;
    const fitting = tier.filter(({ living }) => {
      chunks += living;
      return chunks <= MAX_SEGMENT_CHUNKS;
    });
    if (fitting.length >= MERGE_FACTOR || fitting.length < tier.length) return fitting;
  }
  return undefined;
}
