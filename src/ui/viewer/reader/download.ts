/** A browser may start to read the file only after its reader has answered a dialog. */
const KEPT_MS = 60_000;

/** Hands a file to the browser to be saved, under a type that it will not show. */
export function offerDownload(file: Blob, name: string): void {
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
