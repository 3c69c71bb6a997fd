import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { marksOf, siteOf } from "../../../support/memory-site.ts";
import { holds } from "../../../support/property.ts";

const sorted = (ids) => [...ids].sort().join("");

describe("phrases and exclusions", () => {
  const PAGES = ["cold start latency", "start the cold engine latency", "cache redis", "cache disk"];

  test.each([
    ['"cold start" latency', "A"],
    ["“cold start” latency", "A"],
    ['"cold start', "AB"],
    ['"start cold"', ""],
    ['"the cold engine"', "B"],
    ["cache -redis", "D"],
    ['latency -"cold start"', "B"],
    ["cache -redis -disk", ""],
    ["cache - redis", "CD"],
  ])("%s finds %s", async (query, expected) => {
    expect(sorted(await (await siteOf(PAGES)).ids(query))).toBe(expected);
  });

  test("a phrase or an exclusion holds exactly where a plain scan of the words says", async () => {
    const word = fc.constantFrom("oak", "elm", "the", "birch");
    const words = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((all) => all.join(" "));
    await holds(
      fc.asyncProperty(
        fc.array(words(9), { minLength: 1, maxLength: 8 }),
        words(3),
        async (texts, phrase) => {
          const { ids } = await siteOf(texts.map((text) => `forest ${text}`));
          const having = (wanted) =>
            texts.map((text, at) => (text.includes(phrase) === wanted ? "ABCDEFGH"[at] : "")).join("");
          expect(sorted(await ids(`"${phrase}" forest`))).toBe(having(true));
          expect(sorted(await ids(`forest -"${phrase}"`))).toBe(having(false));
        },
      ),
    );
  });

  test("a phrase does not span a title and its text, and is found inside an identifier", async () => {
    const { ids } = await siteOf([["Very cold", "Start here"], "Call load_user_profile first"]);
    expect(await ids('"cold start"')).toBe("");
    expect(await ids('"user profile"')).toBe("B");
  });

  test("a dash starts a flag where the site has that flag", async () => {
    const { ids } = await siteOf([
      "Run find with -name and a pattern",
      "Run find on a folder",
      "Use commit -m",
    ]);
    expect(await ids("find -name")).toBe("AB");
    expect(await ids("commit -m")).toBe("C");
    expect(await ids("find -folder")).toBe("A");
  });

  test("a pasted message is searched although no page has its quotation", async () => {
    const { search } = await siteOf(["The error says that a relation does not exist"]);
    const query = 'relation "my_orders" does not exist';
    expect(await search(query)).toMatchObject({ corrected: true, hits: [{ id: "A" }] });
    expect((await search(query, { verbatim: true })).hits).toEqual([]);
  });

  test("no mix of syntax throws", async () => {
    const { search } = await siteOf(["Use std::vector or preset:strict", "cold start"]);
    const typing = fc.string({
      unit: fc.constantFrom(...'"“”-^~*:+\\ ', "cold", "start", "std", "検"),
      size: "medium",
    });
    await holds(
      fc.asyncProperty(typing, async (query) => void expect((await search(query)).query).toBe(query)),
      500,
    );
    for (const query of ["a^", "x~y", "-", "cold ".repeat(10_000)]) await search(query);
  });
});

describe("identifiers", () => {
  test.each([
    [["Bindings for C++", "Bindings for C#", "Bindings for C"], { "C++": "A", "C#": "B", C: "C" }],
    [["Pass -a to add", "Pass -A to add"], { "-a": "A", "-A": "B" }],
    [["The dryrun mode", "The dry_run key", "The --dry-run flag"], { dry_run: "B", "--dry-run": "C" }],
    [["Version 12.3 is out", "Version 1.23 is out", "In v1.23.4"], { 1.23: "B", 12.3: "A", "1.23.4": "C" }],
    [["See /etc and ssh config", "Edit /etc/ssh/sshd_config"], { "/etc/ssh/sshd_config": "B", sshd: "B" }],
    [["The -> operator", "The ->> operator"], { "->>": "B", "->": "A" }],
    [["Go home", "Set $HOME first"], { $HOME: "B" }],
  ])("in %j the exact form comes first: %j", async (pages, expected) => {
    const { ids } = await siteOf(pages);
    for (const [query, id] of Object.entries(expected)) expect((await ids(query))[0], query).toBe(id);
  });

  test("a giant token costs its page nothing, and a question mark its word", async () => {
    const { ids } = await siteOf([`${"QUJDZGVm".repeat(1500)} lanterns`, "Rotating the token"]);
    expect(await ids("lanterns")).toBe("A");
    expect(await ids("token?")).toBe("B");
    expect(await ids("e")).toBe("");
  });

  test("words that stand together beat words that stand apart", async () => {
    const { ids } = await siteOf(["cold alpha beta gamma delta start", "cold start alpha beta gamma delta"]);
    expect(await ids("cold start")).toBe("BA");
  });
});

describe("typing", () => {
  test("every beginning of a word finds its page", async () => {
    const word = fc.string({ unit: fc.constantFrom(..."aeinorstl"), minLength: 2, maxLength: 12 });
    const ending = fc.constantFrom("", "ing", "ation", "ies", "fulness");
    await holds(
      fc.asyncProperty(word, ending, async (stem, ending) => {
        const whole = stem + ending;
        const { ids } = await siteOf([`Quick ${whole} guide`, "Buzz"]);
        for (let end = 2; end <= whole.length; end++) expect(await ids(whole.slice(0, end)), whole).toBe("A");
      }),
    );
  });

  test.each(["pasword", "passwrod", "bassword", "apssword", "assword", "passwordd"])(
    "%s is corrected, and the results say so",
    async (query) => {
      const { search } = await siteOf(["Reset your password"]);
      expect(await search(query)).toMatchObject({
        mendedQuery: "password",
        corrected: true,
        hits: [{ id: "A" }],
      });
    },
  );

  test("the visitor can insist, and a completion is no correction", async () => {
    const { search } = await siteOf(["Reset your password"]);
    expect((await search("pasword", { verbatim: true })).hits).toEqual([]);
    expect((await search('"pasword"')).hits).toEqual([]);
    const completed = await search("passw");
    expect([completed.mendedQuery, completed.corrected, marksOf(completed)]).toEqual([
      "password",
      undefined,
      ["password"],
    ]);
  });
});

describe("an owner's say", () => {
  test("synonyms work both ways, and the typed word comes first", async () => {
    const synonyms = [
      ["k8s", "kubernetes"],
      ["sign in", "login"],
    ];
    const { ids } = await siteOf(["Deploy on Kubernetes", "Deploy on k8s", "The login form"], { synonyms });
    expect([await ids("k8s"), await ids("kubernetes"), await ids("sign in")]).toEqual(["BA", "AB", "C"]);
    expect(await ids("sign")).toBe("");
  });

  test("a boost reorders matches and makes none", async () => {
    const pages = ["lanterns lanterns", "lanterns and more words", "candles"];
    expect(await (await siteOf(pages)).ids("lanterns")).toBe("AB");
    expect(await (await siteOf(pages, { boosts: { "[BC]": 2 } })).ids("lanterns")).toBe("BA");
  });

  test("pins come first in their order, for that query alone, unless they are excluded", async () => {
    const pins = { Pricing: ["C", "B"], "pricing plans": "B" };
    const { ids, search } = await siteOf(["pricing", "plans for teams", "contact sales"], { pins });
    expect(await ids("pricing")).toBe("CBA");
    expect(await ids("pricng")).toBe("CBA");
    expect(await ids("pricing table")).toBe("A");
    expect((await search("pricing")).hits.map(({ pinned }) => pinned)).toEqual([true, true, undefined]);
    expect(await ids("pricing -plans")).toBe("A");
  });

  test("an explanation says why a page is held on top, and by how much one is boosted", async () => {
    const { search } = await siteOf(
      [["Oil lamps", "wicks"], "lamps burn oil, oil", "sales", "We ship Zephyr lamps.", "Ask for Zephyr."],
      { pins: { "oil lamps": "C" }, boosts: { B: 2 } },
    );
    const reasons = async (query, options) =>
      (await search(query, { explain: true, ...options })).hits
        .map(({ id, explanation: { held, boost } }) => [id, held, boost].filter(Boolean).join(" "))
        .slice(0, 3);
    expect(await reasons("oil lamps")).toEqual(["C pinned", "A exact", "B 2"]);
    expect(await reasons("oil lamps", { holdExact: false })).toEqual(["C pinned", "B 2", "A"]);
    expect(await reasons("Zephyr lamps")).toEqual(["D named", "B 2", "E"]);
  });
});

test("a setting is found although the site lacks the value typed beside it", async () => {
  const { search } = await siteOf(["Raise max_connections with care", "Other"]);
  const { hits, distant } = await search("max_connections=750");
  expect([hits[0].id, distant]).toEqual(["A", undefined]);
});

test("many copies of each page still leave a full list of different ones", async () => {
  const pages = Array.from({ length: 300 }, (_, at) => ({
    id: `p${at}`,
    text: "lanterns",
    duplicateCluster: 1 + Math.floor(at / 20),
  }));
  const { hits } = await (await siteOf(pages)).search("lanterns", { limit: 10 });
  const clusters = hits.map((hit) => pages.find(({ id }) => id === hit.id).duplicateCluster);
  expect([clusters.length, new Set(clusters).size]).toEqual([10, 10]);
});
