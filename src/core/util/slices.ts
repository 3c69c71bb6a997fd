/** Consecutive stretches of this size, the last of which may be shorter. */
export function slicesOf<Items extends { length: number; slice(start: number, end: number): Items }>(
  items: Items,
  size: number,
): Items[] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
