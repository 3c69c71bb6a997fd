import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../../support/cli.ts";
import { MANUALS, shouldRun } from "../../../support/programs.ts";
import { find, hostOf, install, marked, startBrowser, viewerOf } from "../../../support/viewer.ts";

const [POSTGRESQL, GIT] = Object.values(MANUALS);

function cutOf(manual, ...names) {
  const cut = folderOf();
  for (const name of names) cpSync(join(manual, name), join(cut, name), { dereference: true });
  return cut;
}

test.runIf(shouldRun([POSTGRESQL, GIT].every(existsSync)))(
  "cuts of the PostgreSQL and Git manuals are searched and read with no server, after a restart",
  async () => {
    const sets = {
      PostgreSQL: cutOf(POSTGRESQL, "sql-vacuum.html", "gin-implementation.html", "gin.svg"),
      Git: cutOf(GIT, "git-mv.html", "git-revert.html", "git-clean.html"),
    };
    const [host, profile] = [await hostOf(await viewerOf(sets, { options: [] })), folderOf()];
    let tab = await startBrowser(profile, `${host.url}docs/`);
    for (const name of ["PostgreSQL", "Git", "Language models"]) await install(tab, name);
    await tab.context().close();
    host.stop();

    tab = await startBrowser(profile, `${host.url}docs/`);
    expect((await find(tab, "free up disk space"))[0]).toBe("VACUUM");
    expect((await find(tab, "take back a mistaken change"))[0]).toBe("git-revert(1)");
    expect(await tab.locator("#hits").getAttribute("data-stage")).toBe("rerank");
    await tab.keyboard.press("Enter");
    await marked(tab, "passage");
    await tab.goto(`${host.url}docs/#page=postgresql/gin-implementation.html&at=GIN-INTERNALS-FIGURE`);
    await expect
      .poll(() => tab.locator("article img").evaluate((image) => image.naturalWidth), { timeout: 60_000 })
      .toBeGreaterThan(0);
    expect(tab.errors).toEqual([]);
  },
);
