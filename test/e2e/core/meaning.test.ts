import { afterAll, describe, expect, test } from "vitest";
import { STAGES } from "../../../src/core/engine/results.ts";
import { openSiteFolder } from "../../../src/node/open-site.ts";
import { folderOf, idsOf, inkling, manifestOf, search } from "../../support/cli.ts";
import { HELP_PAGES, HELP_SITE, NPM_SITE, page } from "../../support/sites.ts";

describe("on a small site", async () => {
  const help = await openSiteFolder(HELP_SITE);
  afterAll(() => help.close());

  test.each(STAGES)("an error code puts its page first at %s", async (stage) => {
    const results = await search(HELP_SITE, "ERR_4021", "--up-to", stage);
    expect(results.stage).toBe(stage);
    expect(idsOf(results).slice(0, 2)).toEqual(["errors/4021.html", "errors/4012.html"]);
  });

  test('"my screen is frozen" finds "Application not responding" from instant on, with no word in common', async () => {
    const query = "my screen is frozen";
    expect(HELP_PAGES["not-responding.html"]).not.toMatch(/\b(my|screen|is|frozen)\b/i);
    expect(idsOf(await search(HELP_SITE, query, "--up-to", "keyword"))).not.toContain("not-responding.html");
    for (const stage of STAGES.slice(1)) {
      expect((await search(HELP_SITE, query, "--up-to", stage)).hits[0].title, stage).toBe(
        "Application not responding",
      );
    }
  });

  test.each(STAGES.slice(1))(
    "nonsense and far subjects find nothing at %s, and near ones not everything",
    async (upTo) => {
      for (const query of ["orchid", "qzxwvk", "%%%", "taylor swift"])
        expect(await help.search(query, { upTo }), query).toMatchObject({
          stage: upTo,
          hits: [],
          distant: true,
        });
      const { hits, distant } = await help.search("baking", { upTo });
      expect([hits[0].id, hits.length < 5, distant]).toEqual(["bread.html", true, undefined]);
      expect((await help.search("orchid", { upTo, dropFaint: false })).hits).not.toEqual([]);
    },
  );

  test.each(STAGES)("another code is offered only as a guess at %s", async (upTo) => {
    expect((await help.search("ERR_4099", { upTo })).distant).toBe(true);
    expect((await help.search("ERR_4012", { upTo })).distant).toBeUndefined();
  });

  test.each(STAGES.slice(1))("phrases and exclusions bind the meaning list at %s", async (upTo) => {
    const ids = async (query) => idsOf(await help.search(query, { upTo, retrievers: ["meaning"] }));
    expect(await ids("error code")).toEqual(expect.arrayContaining(["errors/4021.html", "errors/4012.html"]));
    const left = await ids("error code -quota");
    expect(left).toContain("errors/4012.html");
    expect(left).not.toContain("errors/4021.html");
    expect(await ids('"storage quota" error code')).toEqual(["errors/4021.html"]);
  });
});

describe("on pages that look alike", async () => {
  const filler = "The office opens at nine and closes at five on every working day. ".repeat(3);
  const folder = folderOf({
    "stripe.html": page("Card processors", "<p>We also work with Stripe, among other firms.</p>"),
    "paypal.html": page("Accept payments with PayPal", "<p>Set up payments and accept payments online.</p>"),
    "with.html": page("Log in with a password", "<p>Type your password to log in.</p>"),
    "without.html": page("Log in without a password", "<p>Use a key to log in.</p>"),
    "office.html": page(
      "Office",
      `<p>${filler}Dogs and cats are welcome in the building if they behave.</p>`,
    ),
  });
  await inkling("index", folder, "--no-reranker");
  const site = await openSiteFolder(folder);
  afterAll(() => site.close());

  test.each(["keyword", "instant", "model"])(
    "the brand that is named, and a negation that a page shares, win at %s",
    async (upTo) => {
      expect((await site.search("accept payments Stripe", { upTo })).hits[0].id).toBe("stripe.html");
      expect((await site.search("how to log in without a password", { upTo })).hits[0].id).toBe(
        "without.html",
      );
    },
  );

  test("a match by meaning shows its closest sentence", async () => {
    const [hit] = (await site.search("pets allowed", { upTo: "model" })).hits;
    expect([hit.excerpt.slice(0, 13), hit.marks]).toEqual(["Dogs and cats", []]);
  });
});

describe("on npm's manual, which is large enough for codes", () => {
  test("the index has a projection", () => {
    expect(manifestOf(NPM_SITE).indexes[0].meaning.projection).toBeTypeOf("number");
  });

  test.each(STAGES.slice(1))("words that the manual never uses find their subject at %s", async (stage) => {
    const query = "hackers malware";
    expect(idsOf(await search(NPM_SITE, query, "--up-to", "keyword"))).toEqual([]);
    expect(idsOf(await search(NPM_SITE, query, "--up-to", stage, "--limit", "3"))).toContain(
      "commands/npm-audit.html",
    );
  });
});
