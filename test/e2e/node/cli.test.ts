import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, folderOf, inkling, run, search } from "../../support/cli.ts";
import { HELP_SITE, NPM_SITE } from "../../support/sites.ts";

describe("search", () => {
  test("prints each hit's title, link and excerpt", async () => {
    expect(await inkling("search", HELP_SITE, "unpack", "archive", "--limit", "1")).toBe(
      "1. Backups > Restore an archive\n   /guide/#restore\n   To bring back deleted files, unpack last night's archive.\n",
    );
  });

  test("reaches instant by default, and takes a flag as the query after --", async () => {
    const { stage, hits } = await search(NPM_SITE, "--save-exact", "--limit", "3");
    expect([stage, hits.length]).toEqual(["instant", 3]);
    expect(hits[0].marks.map((mark) => hits[0].excerpt.slice(...mark)).join()).toContain("save-exact");
  });

  test.each([
    [["search", "test", "x"], /test has no index/],
    [["search", HELP_SITE, "x", "--up-to", "best"], /keyword, instant, model, rerank/],
    [["search", HELP_SITE, "x", "--limit", "0"], /whole number from 1/],
    [["index", HELP_SITE, "--language", "English"], /language tag/],
    [["index", HELP_SITE, "--embedder", "./missing"], /neither a folder nor/],
  ])("%j fails with the cause", async (args, message) => {
    expect(await run(args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
  });
});

test("serve answers on loopback, with the site's files and no others", async () => {
  const parent = folderOf({
    "secret.html": "secret",
    "site/guide/index.html": "guide",
    "site/a b.html": "ab",
    "site/.env": "secret",
  });
  const site = join(parent, "site");
  symlinkSync(join(parent, "secret.html"), join(site, "link.html"));
  symlinkSync(parent, join(site, "up"));
  symlinkSync(".env", join(site, "env.html"));
  const server = spawn(process.execPath, [CLI, "serve", site, "--port", "0"]);
  onTestFinished(() => server.kill());
  const [, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(await once(server.stdout, "data"));
  const statusOf = async (path) =>
    (await once(get({ host: "127.0.0.1", port, path, agent: false }), "response"))[0].resume().statusCode;

  for (const path of ["/guide/", "/a%20b.html", "/a%20b?q=1"]) expect(await statusOf(path), path).toBe(200);
  expect(await statusOf("/guide")).toBe(301);
  for (const path of [
    "/../secret.html",
    "/%2e%2e/secret.html",
    "/link.html",
    "/link",
    "/up/secret.html",
    "/.env",
    "/env",
    "/%00",
    "/%",
  ]) {
    expect(await statusOf(path), path).toBe(404);
  }
  expect((await run(["serve", site, "--port", port])).stderr).toContain(`Port ${port} is in use`);
});
