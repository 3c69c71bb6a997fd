export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** By contender, and then by what was measured. */
export type Table = Record<string, Record<string, number>>;

export function show(title: string, table: Table): Table {
  const rounded = (row: Table[string]) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toPrecision(3))]));
  console.log(`\n${title}`);
  console.table(Object.fromEntries(Object.entries(table).map(([name, row]) => [name, rounded(row)])));
  return table;
}
