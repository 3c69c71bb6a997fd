/** Redeploys under an open page, and stand-ins for hosts that behave as their manuals say. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { attempt } from "../../../../src/core/util/attempt.ts";
import { openSiteIn, serveSite, visit } from "../../../support/browser.ts";
import { manifestOf } from "../../../support/cli.ts";
import { LONG_TIMERS, labellingGzip, outcomeIn, storedBlobs } from "../../../support/faults.ts";
import { HELP_SITE, page } from "../../../support/sites.ts";
import { hostOf, tabOf } from "../../../support/viewer.ts";
import { eventually, keywordSite, sharedBrowser } from "../../../support/widget.ts";

const browser = await sharedBrowser();
const [walnut, pecan, almond] = await Promise.all(
  ["walnut", "pecan", "almond"].map((nut) => keywordSite({ [`${nut}.html`]: page(nut, "A nut.") })),
);
const nutIn = (tab) => outcomeIn(tab, "nut", { upTo: "keyword" });
const refresh = (tab) => tab.evaluate(() => site.refresh());

/** A private bucket that holds the folder `deployed`. It decodes a path, and answers 403 for what it lacks. */
function bucketOf(state) {
  return (path) => {
    const body = attempt(() => readFileSync(join(state.deployed, decodeURIComponent(path))));
    return { status: body ? 200 : 403, body: body ?? "<Error><Code>AccessDenied</Code></Error>" };
  };
}

function answering(answer) {
  return (url, response) => {
    const path = url.replace(/\?.*/, "");
    const { status, body } = answer(path);
    const type = path.endsWith(".js") ? "text/javascript" : "application/octet-stream";
    return response.writeHead(status, { "content-type": type }).end(body);
  };
}

describe("refresh", () => {
  test("asks once and changes nothing while the build is the same, and moves when it is not", async () => {
    const { tab, host, problems } = await visit(browser, walnut);
    await openSiteIn(tab);
    expect(await nutIn(tab)).toBe("keyword walnut.html");
    const asked = [];
    host.intercept = (path, { req }) => void asked.push([path, "if-none-match" in req.headers]);
    expect(await tab.evaluate(() => Promise.all([site.refresh(), site.refresh()]))).toEqual([false, false]);
    expect(asked).toEqual([["/inkling/inkling.json", true]]);

    host.intercept = answering(bucketOf({ deployed: pecan }));
    expect([await nutIn(tab), await refresh(tab)]).toEqual(["keyword walnut.html", true]);
    expect([await nutIn(tab), await refresh(tab)]).toEqual(["keyword pecan.html", false]);

    await tab.evaluate(() => site.close());
    host.requests.length = 0;
    expect([await refresh(tab), host.requests, problems]).toEqual([false, [], []]);
  });

  test("costs nothing where the host is gone, hangs, errs or has an index that cannot be read", async () => {
    const { tab, host, problems } = await visit(browser, walnut);
    await tab.evaluate(LONG_TIMERS);
    await openSiteIn(tab);
    await nutIn(tab);
    for (const answer of [
      (response) => response.destroy(),
      (response) => response.writeHead(503).end(),
      (response) => response.end("<!doctype html>"),
      (response) => response.end('{"inkling":99}'),
    ]) {
      host.intercept = (_, response) => answer(response);
      expect([await refresh(tab), await nutIn(tab)]).toEqual([false, "keyword walnut.html"]);
    }
    host.intercept = () => true;
    await tab.evaluate("void (refreshing = site.refresh())");
    expect(await nutIn(tab)).toBe("keyword walnut.html");
    expect([await tab.evaluate(() => expire() ?? refreshing), problems]).toEqual([false, []]);
  });

  test("lets a download of the models go on in the new build", async () => {
    const { tab, host } = await visit(browser, HELP_SITE);
    await openSiteIn(tab);
    host.intercept = (path) => path.includes("/models/");
    await tab.evaluate('void (loading = site.load("model"))');
    await eventually(() => host.requests.join()).toContain("/models/");
    const redeployed = JSON.stringify({ ...manifestOf(HELP_SITE), filters: ["kind"] });
    host.intercept = (path, response) => decodeURI(path).includes("inkling.json") && response.end(redeployed);
    expect(await refresh(tab)).toBe(true);
    expect(await tab.evaluate(() => loading.then(() => site.devices.model))).toBe("wasm");
  });
});

test("behind CloudFront, which keeps a manifest for a day whatever the query, search follows each s3 sync --delete", async () => {
  const { tab, host } = await visit(browser, walnut);
  const state = { deployed: walnut };
  const [bucket, edge] = [bucketOf(state), new Map()];
  // The CachingOptimized policy: the key is the path as it was sent, and a visitor's Cache-Control is passed over.
  host.intercept = answering((path) => {
    const answer = edge.get(path) ?? bucket(path);
    if (answer.status === 200 && !path.endsWith(".bin")) edge.set(path, answer);
    return answer;
  });
  await openSiteIn(tab);

  state.deployed = pecan;
  expect(await nutIn(tab)).toBe("keyword pecan.html");
  // The edge still offers the first build, and is not followed back.
  expect([await refresh(tab), await nutIn(tab)]).toEqual([false, "keyword pecan.html"]);

  state.deployed = almond;
  await tab.reload();
  await tab.clock.setFixedTime(Date.now() + 60_000);
  await openSiteIn(tab);
  expect(await nutIn(tab)).toBe("keyword almond.html");
  await tab.evaluate('import("/inkling/inkling.js").then(({ saveBundle }) => saveBundle())');
  expect(await tab.evaluate(async () => (await caches.match("/inkling/inkling.json")).json())).toEqual(
    manifestOf(almond),
  );
});

describe("a host that labels the blobs x-gzip, as Apache does", () => {
  test("serves the index and the models, and what is kept or saved is whole", async () => {
    const { tab, host, problems } = await visit(browser, HELP_SITE);
    host.intercept = labellingGzip(HELP_SITE);
    await openSiteIn(tab);
    expect(await outcomeIn(tab, "reset password", { upTo: "model" })).toBe("model password.html");
    const fetched = new Set(host.requests.filter((path) => path.endsWith(".bin")));
    await eventually(async () => (await storedBlobs(tab))["/inkling/"].length).toBe(fetched.size);
    const isSaved = await tab.evaluate(`import("/inkling/inkling.js").then(({ saveBundle, isBundleSaved }) =>
      saveBundle(undefined, { upTo: "instant" }).then(() => isBundleSaved(undefined, { upTo: "instant" })))`);

    host.intercept = (path, response) => path.endsWith(".bin") && response.destroy();
    await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
    await openSiteIn(tab);
    expect([await outcomeIn(tab, "reset password", { upTo: "keyword" }), isSaved, problems]).toEqual([
      "keyword password.html",
      true,
      [],
    ]);
  });

  test("serves another origin, which cannot read the label", async () => {
    const [{ host, url }, app] = [await serveSite(walnut), await hostOf(walnut)];
    const labelling = labellingGzip(walnut);
    host.intercept = (path, response) =>
      response.setHeader("access-control-allow-origin", "*") && labelling(path, response);
    const tab = await tabOf(browser, `${app.url}walnut.html`);
    await openSiteIn(tab, `"${url}inkling/"`);
    expect(await nutIn(tab)).toBe("keyword walnut.html");
  });

  test("is not taken at its word for a compressed home page in a blob's place", async () => {
    const { tab, host } = await visit(browser, walnut);
    host.intercept = (path, response) =>
      path.endsWith(".bin") &&
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("\n<!DOCTYPE html>Welcome"));
    await openSiteIn(tab);
    expect([await nutIn(tab), await storedBlobs(tab)]).toEqual(["blob-corrupt", { "/inkling/": [] }]);
  });
});
