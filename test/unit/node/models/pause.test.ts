import { expect, test } from "vitest";
import { pauseOf } from "../../../../src/node/models/hub/pause.ts";

test.each([
  [{ RateLimit: '"api";r=0;t=55' }, 56],
  [{ RateLimit: '"api";r=40;t=55' }, 0],
  [{ RateLimit: '"api";r=40;t=200, "resolvers"; t=9; r=0' }, 10],
  [{ RateLimit: '"api";r=0', "Retry-After": "7" }, 7],
  [{ "Retry-After": "Sun, 06 Nov 1994 08:50:07 GMT", Date: "Sun, 06 Nov 1994 08:49:37 GMT" }, 30],
  [{ "Retry-After": "soon" }, 0],
  [{}, 0],
])("%j asks for a pause of %i s", (headers, seconds) => {
  expect(pauseOf(new Headers(headers))).toBe(seconds);
});
