/** What a manual itself says that it defines, and where. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";

export interface Entry {
  /** Its qualifiers, and then the name itself. */
  name: string[];
  /** From the site's root, not encoded. */
  url: string;
}

export function javadoc(site: string): Entry[] {
  const read = (kind: string): { p?: string; c?: string; l: string; u?: string; url?: string }[] =>
    JSON.parse(/\[.*\]/s.exec(readFileSync(join(site, `${kind}-search-index.js`), "utf8"))![0]);
  const pageOf = (pack: string, type: string) => `${pack.replaceAll(".", "/")}/${type}.html`;
  return [
    ...read("type").flatMap(({ p, l }) => (p ? { name: l.split("."), url: pageOf(p, l) } : [])),
    // A constructor has the name of its class.
    ...read("member")
      .filter(({ u, url }) => !/^%3Cinit/.test(u ?? url ?? ""))
      .map(({ p, c, l, u, url }) => ({
        name: [...c!.split("."), l.replace(/\(.*/, "")],
        url: `${pageOf(p!, c!)}#${decodeURIComponent(u ?? url ?? l)}`,
      })),
  ];
}

/** Labels, documents and the terms of a glossary are no names. */
export function sphinx(site: string): Entry[] {
  const bytes = readFileSync(join(site, "objects.inv"));
  const lines = inflateSync(bytes.subarray(bytes.indexOf("zlib.\n") + "zlib.\n".length))
    .toString()
    .split("\n");
  return lines.flatMap((line) => {
    const [, name, kind, url] = /^(\S+) (\w+:\S+) -?\d+ (\S+) /.exec(line) ?? [];
    if (!name || /^std:(label|doc|term|token)|Param$/.test(kind!)) return [];
    return { name: name.split(/(?<=.)\./), url: url!.replace(/\$$/, name) };
  });
}

export function devhelp(site: string, file: string): Entry[] {
  const keywords = readFileSync(join(site, file), "utf8").matchAll(
    /<keyword type="\w+" name="(?:\w+ )?(\w+)[^"]*" link="([^"]+)"/g,
  );
  return Array.from(keywords, ([, name, url]) => ({ name: [name!], url: url! }));
}
