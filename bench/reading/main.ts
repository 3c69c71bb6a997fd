/** How sites of different makes are read: their titles, the pages that are dropped, and where names lead. */
import { cpSync, existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/core/util/maps.ts";
import type { SiteReport } from "../../src/node/indexer/inspect.ts";
import { openSiteFolder } from "../../src/node/open-site.ts";
import { show, type Table } from "../figures.ts";
import { inkling } from "../sites.ts";
import { devhelp, type Entry, javadoc, sphinx } from "./inventories.ts";

/** Each from a Debian package. */
const SITES: Record<string, { package: string; folder: string; inventory?(site: string): Entry[] }> = {
  javadoc: { package: "libcommons-io-java-doc", folder: "doc/libcommons-io-java/api", inventory: javadoc },
  python: { package: "python3.11-doc", folder: "doc/python3.11/html", inventory: sphinx },
  django: { package: "python-django-doc", folder: "doc/python-django-doc/html", inventory: sphinx },
  "gtk-doc": {
    package: "libglib2.0-doc",
    folder: "gtk-doc/html/glib/",
    inventory: (site) => devhelp(site, "glib.devhelp2"),
  },
  rustdoc: { package: "rust-doc", folder: "doc/rust-doc/html/alloc" },
  mdbook: { package: "rust-doc", folder: "doc/rust-doc/html/reference" },
  doxygen: { package: "libjsoncpp-doc", folder: "doc/libjsoncpp-doc" },
  texinfo: { package: "aspell-doc", folder: "doc/aspell-doc/aspell.html" },
  "hand-made": { package: "sqlite3-doc", folder: "doc/sqlite3" },
};
const SAMPLE = 500;

const { values } = parseArgs({
  options: { sites: { type: "string", default: Object.keys(SITES).join() }, misses: { type: "boolean" } },
});
const [pages, definitions]: [Table, Table] = [{}, {}];
for (const name of values.sites.split(",")) {
  const { package: source, folder, inventory } = SITES[name]!;
  if (!existsSync(`/usr/share/${folder}`)) throw new Error(`Install Debian's ${source}.`);
  const site = `.cache/bench/${name}`;
  if (!existsSync(site)) cpSync(`/usr/share/${folder}`, site, { recursive: true, verbatimSymlinks: true });
  const report: SiteReport = JSON.parse(inkling("inspect", site, "--json"));
  const droppedAs = (reason: string) => report.dropped.filter((page) => page.reason === reason).length;
  pages[name] = {
    pages: report.pages.length,
    "own title": [...groupBy(report.pages, ({ title }) => title).values()].filter(
      ([page, twin]) => !twin && page!.title !== page!.id,
    ).length,
    listings: droppedAs("listing") + droppedAs("other pages in one"),
    source: droppedAs("source code"),
    names: report.definitions,
  };
  if (inventory) definitions[name] = await judge(site, inventory(site));
}
show("Pages", pages);
show("The share of names whose first link is a definition", definitions);

async function judge(folder: string, entries: Entry[]): Promise<Table[string]> {
  inkling("index", folder, "--keyword-only");
  const site = await openSiteFolder(folder);
  const sample = entries.filter((_, at) => at % Math.ceil(entries.length / SAMPLE) === 0);
  const ways: Record<string, (name: string[]) => string | undefined> = {
    whole: (name) => name.join("."),
    alone: (name) => name.at(-1),
    // Less its last two letters, where that is no plain word.
    unfinished: (name) =>
      /^(.*[._].*\w{2})\w{2}$|^(\w*[a-z][A-Z]\w+)\w{2}$/.exec(name.slice(-2).join("."))?.slice(1).join(""),
  };
  const row: Table[string] = {};
  for (const [way, queryOf] of Object.entries(ways)) {
    const queries = sample.flatMap(({ name }) => queryOf(name) ?? []);
    let right = 0;
    for (const query of queries) {
      const isMeant = ({ name }: Entry) =>
        name.some((_, at) =>
          way === "unfinished"
            ? name.slice(at).join(".").startsWith(query)
            : name.slice(at).join(".") === query,
        );
      const link = decodeURIComponent(
        (await site.search(query, { limit: 1 })).hits[0]?.sections[0]?.url.slice(1) ?? "",
      );
      if (entries.some((entry) => entry.url === link && isMeant(entry))) right++;
      else if (values.misses) console.log(`${query} led to ${link}, not ${entries.find(isMeant)!.url}`);
    }
    row[way] = right / queries.length;
  }
  await site.close();
  return row;
}
