import type { Metadata, MetadataValue } from "../../../core/documents/metadata.ts";
import { groupBy } from "../../../core/util/maps.ts";
import type { Page } from "./page.ts";

/** Not `Number()`, which also reads "0x10" and "Infinity". */
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i;

/** The site's filter and sort keys, and each page's values of them. */
export function settleKeys(pages: readonly Page[]): {
  filters: string[];
  sorts: string[];
  metadataOf(page: Page): Metadata;
} {
  const filters = new Set(pages.flatMap(({ hints }) => hints.filters.map(([key]) => key)));
  const byKey = new Map(pages.map((page) => [page, groupBy(page.hints.filters, ([key]) => key)]));
  const filterValues = (page: Page, key: string) => [
    ...new Set(
      byKey
        .get(page)!
        .get(key)
        ?.map(([, value]) => value),
    ),
  ];
  const sortValue = ({ hints }: Page, key: string) => hints.sorts.findLast(([each]) => each === key)?.[1];

  const sortKeys = new Set(pages.flatMap(({ hints }) => hints.sorts.map(([key]) => key)));
  const sorts = Array.from(sortKeys, (key) => {
    const isNumeric = pages.every((page) => NUMBER.test(sortValue(page, key) ?? "0"));
    const agrees = (page: Page) => filterValues(page, key).join("\n") === (sortValue(page, key) ?? "");
    // A key has one set of values, so a filter can share its name only with a sort that has the same.
    const clashes = filters.has(key) && (isNumeric || !pages.every(agrees));
    return { key, name: clashes ? `${key}-sort` : key, isNumeric };
  });

  const metadataOf = (page: Page) => {
    const metadata = new Map<string, MetadataValue>();
    for (const { key, name, isNumeric } of sorts) {
      const value = sortValue(page, key);
      if (value !== undefined) metadata.set(name, isNumeric ? Number(value) : value);
    }
    for (const key of byKey.get(page)!.keys()) metadata.set(key, filterValues(page, key));
    return Object.fromEntries(metadata);
  };
  return { filters: [...filters], sorts: sorts.map(({ name }) => name), metadataOf };
}
