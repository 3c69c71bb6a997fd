/** Also names the collection's locks and its channel. */
export function databaseName(collection: string): string {
  return `inkling-collection:${collection}`;
}
