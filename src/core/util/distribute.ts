/** Runs a job for each item, in order, on this many lanes at a time. The first failure stops every lane. */
export async function distribute<Item, Output>(
  lanes: number,
  items: readonly Item[],
  run: (item: Item, lane: number) => Promise<Output>,
): Promise<Output[]> {
  const outputs = new Array<Output>(items.length);
  let next = 0;
  const work = async (lane: number) => {
    try {
      while (next < items.length) {
        const at = next++;
        outputs[at] = await run(items[at]!, lane);
      }
    } finally {
      next = items.length;
    }
  };
  await Promise.all(Array.from({ length: lanes }, (_, lane) => work(lane)));
  return outputs;
}
