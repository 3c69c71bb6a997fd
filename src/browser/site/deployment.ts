import { codeOf } from "../../core/errors.ts";
import { isSameBuild, MANIFEST_FILE, type Manifest } from "../../core/format/manifest.ts";
import { attempt } from "../../core/util/attempt.ts";
import { savedManifest, updateBundle, upgradeBundle } from "../offline/save-bundle.ts";
import { fetchManifest } from "../storage/http.ts";
import { fetchOriginManifest } from "../storage/origin-manifest.ts";

/** On a line that neither answers nor fails, the saved build is used after this long. */
const PATIENCE_MS = 1500;

/** Which build of a bundle to search: the deployed one, or without a network the one that `saveBundle` has saved. */
export class Deployment {
  /** As last seen, where a service worker answers with it. */
  private saved: Manifest | undefined;

  /** With `isAppChosen`, an app's own service worker has the files, and is not to be got past. */
  constructor(
    private readonly url: string,
    private readonly isAppChosen: boolean,
  ) {}

  /** The build to start with. `fetched` gives what is at the manifest's plain address. */
  async first(fetched: () => Promise<Manifest>): Promise<Manifest> {
    const saved = await this.readSaved();
    if (!saved) return fetched();
    return orSaved(
      this.isSettledOn(saved).then((isSettled) => (isSettled ? saved : this.fromOrigin())),
      saved,
    );
  }

  /** Whether there is nothing to move to, or to save. Asks as a new visitor would, so that the answer may be a 304. */
  async isSettledOn(manifest: Manifest): Promise<boolean> {
    const saved = await this.readSaved();
    if (this.hasSavedOtherThan(manifest)) return false;
    // No saved copy matches this query.
    return fetchManifest(this.url, saved && `${MANIFEST_FILE}?deployed`).then(
      (offered) => isSameBuild(manifest, offered),
      (error) => codeOf(error) !== "newer-format",
    );
  }

  /** The build to move to. */
  async next(): Promise<Manifest> {
    const saved = await this.readSaved();
    if (saved) return orSaved(this.fromOrigin(), saved);
    return this.isAppChosen ? fetchManifest(this.url) : this.fromOrigin();
  }

  hasSavedOtherThan(manifest: Manifest): boolean {
    return !!this.saved && !isSameBuild(this.saved, manifest);
  }

  private async readSaved(): Promise<Manifest | undefined> {
    const isControlled = attempt(() => navigator.serviceWorker.controller);
    this.saved = isControlled ? await savedManifest(this.url).catch(() => undefined) : undefined;
    return this.saved;
  }

  /** A saved copy follows it, in the background. */
  private fromOrigin(): Promise<Manifest> {
    const deployed = fetchOriginManifest(this.url);
    deployed
      .then<unknown, unknown>(
        (manifest) => this.hasSavedOtherThan(manifest) && updateBundle(this.url, manifest),
        (error) => this.saved && codeOf(error) === "newer-format" && upgradeBundle(this.url),
      )
      .catch(() => {});
    return deployed;
  }
}

function orSaved(deployed: Promise<Manifest>, saved: Manifest): Promise<Manifest> {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS, saved);
    deployed.then(resolve, () => resolve(saved));
  });
}
