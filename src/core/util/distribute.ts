/** Hands the items, in order, to whichever lane is free. The first failure stops every lane. */
export async function distribute<Lane, Item, Output>(
  lanes: readonly Lane[],
  items: readonly Item[],
  run: (lane: Lane, item: Item) => Promise<Output>,
): Promise<Output[]> {
  const outputs = new Array<Output>(items.length);
  let next = 0;
  await Promise.all(
    lanes.map(async (lane) => {
      try {
        while (next < items.length) {
          const at = next++;
          outputs[at] = await run(lane, items[at]!);
        }
      } finally {
        next = items.length;
      }
    }),
  );
  return outputs;
}
