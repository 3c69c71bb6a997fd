import { expect, test } from "vitest";
import { MAX_SEGMENT_CHUNKS, nextMerge } from "../../../../src/browser/collection/storage/merge-policy.ts";
import { analyserOf, EMPTY_STATE } from "../../../../src/browser/collection/storage/state.ts";

test("20,000 single puts leave few segments, none too large, and rewrite each chunk only a few times", () => {
  const state = { ...EMPTY_STATE, segments: [] };
  const segmentOf = (living) => ({ living, language: "en", deleted: [], analyser: analyserOf(state) });
  let rewritten = 0;
  for (let put = 0; put < 20_000; put++) {
    state.segments.push(segmentOf(1));
    for (let merge = nextMerge(state); merge; merge = nextMerge(state)) {
      const living = merge.reduce((sum, segment) => sum + segment.living, 0);
      expect(living).toBeLessThanOrEqual(MAX_SEGMENT_CHUNKS);
      state.segments = [...state.segments.filter((segment) => !merge.includes(segment)), segmentOf(living)];
      rewritten += living;
    }
  }
  expect(state.segments.length).toBeLessThan(25);
  expect(rewritten / 20_000).toBeLessThan(7);
});
