import { openSite, type SiteOptions } from "../../../browser/site/open-site.ts";
import type { HeadStart } from "../../../browser/site/preload.ts";
import type { Site } from "../../../core/site/site.ts";
import { listIn } from "../dom.ts";

/** An element's site, opened again when it is needed after a failure or a `close`. */
export class SiteHolder {
  private site: Promise<Site> | undefined;

  constructor(
    private readonly host: Element,
    private headStart: HeadStart | undefined,
  ) {}

  open(): Promise<Site> {
    if (this.site) return this.site;
    const site = this.openBundles();
    site.catch(() => {
      if (this.site === site) this.site = undefined;
    });
    this.site = site;
    return site;
  }

  close(): void {
    this.site?.then((site) => site.close()).catch(() => {});
    this.site = undefined;
  }

  private openBundles(): Promise<Site> {
    const { host, headStart } = this;
    this.headStart = undefined;
    const named = listIn(host, "bundle");
    return openSite(named?.length ? named : undefined, {
      headStart,
      baseUrl: host.getAttribute("base-url") ?? undefined,
      device: (host.getAttribute("device") ?? undefined) as SiteOptions["device"],
    });
  }
}
