import { MANIFEST_FILE, type Manifest } from "../../core/format/manifest.ts";
import { fetchManifest } from "./http.ts";

/** The name's 4,095 other spellings then last 34 hours, and CloudFront keeps a file for 24 by default. */
const SPELLING_MS = 30_000;

/**
 * The manifest that the origin has, whatever a CDN or a service worker has kept. A new query gets past most. CloudFront
 * leaves that out of its key, but not how the path is percent-encoded, which the origin decodes.
 */
export function fetchOriginManifest(bundleUrl: string): Promise<Manifest> {
  const now = Date.now();
  const escaped = 1 + (Math.floor(now / SPELLING_MS) % (2 ** MANIFEST_FILE.length - 1));
  const spelling = MANIFEST_FILE.replace(/./g, (letter, at) =>
    (escaped >> at) & 1 ? `%${letter.charCodeAt(0).toString(16)}` : letter,
  );
  // A host's rules may refuse the odd spelling.
  return fetchManifest(bundleUrl, `${spelling}?${now}`).catch(() =>
    fetchManifest(bundleUrl, `${MANIFEST_FILE}?${now}`),
  );
}
