/** The same numbers every time, between 0 and 1, from Park and Miller's generator. Stored data depends on it. */
export function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}
