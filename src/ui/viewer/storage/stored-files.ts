import { asStored } from "inkling-search/internal";

export const VIEWER_URL = new URL(".", location.href).href;
/** The folder of the version of the app that this page runs. */
export const RUNNING_APP = import.meta.url.slice(VIEWER_URL.length).replace(/[^/]*$/, "");

/** Reads one of the viewer's files. The service worker answers with the saved copy, if there is one. */
export async function fetchFile(path: string, init?: RequestInit): Promise<Blob> {
  const response = await fetch(VIEWER_URL + path, init).catch(() => {
    throw new Error("It is not saved on this device, and the network cannot be reached.");
  });
  if (!response.ok) throw new Error(`The host answered with status ${response.status}.`);
  const { headers } = response;
  const bytes = await asStored(path, new Uint8Array(await response.arrayBuffer()), headers);
  return new Blob([bytes], { type: headers.get("content-type") ?? "" });
}

export function unpack(packed: Blob): Promise<Blob> {
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob().catch(() => {
    throw new Error("A file of it is damaged.");
  });
}

export async function unpackJson<Value>(packed: Blob): Promise<Value> {
  return JSON.parse(await (await unpack(packed)).text());
}
