/** The files that a site closes off by its own settings. A rule for the whole site holds for the bundle too, and is passed over. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { selectAll } from "css-select";
import type { AnyNode, Element } from "domhandler";
import robotsParser from "robots-parser";
import { LINK_STYLES, SITE_ROOT, urlOf } from "../../../core/documents/addresses.ts";
import { parseHtml } from "../../../core/documents/html/parse.ts";
import { closest } from "../../../core/documents/html/selectors.ts";
import { badInput, messageOf } from "../../../core/errors.ts";
import { getOrAdd } from "../../../core/util/maps.ts";
import { readText } from "../../io/text-file.ts";
import type { PathMatcher } from "./exclusions.ts";
import { htaccessRules } from "./htaccess.ts";

/** Gives the text of a file of settings, by its path in the site, or "". */
type Settings = (path: string) => string;

const AZURE_FILE = "staticwebapp.config.json";

export interface Closure {
  kind: "protected" | "disallowed";
  reason: string;
  closes: PathMatcher;
}

export function closuresOf(root: string): Closure[] {
  const read: Settings = (path) => (existsSync(join(root, path)) ? readText(join(root, path)) : "");
  return [
    { kind: "protected", reason: "protected by .htaccess", closes: byApache(read) },
    { kind: "protected", reason: "protected by web.config", closes: byIis(read) },
    { kind: "protected", reason: "protected by _headers or _redirects", closes: byNetlify(read) },
    { kind: "protected", reason: `protected by ${AZURE_FILE}`, closes: byAzure(read) },
    { kind: "disallowed", reason: "disallowed by robots.txt", closes: byRobots(read) },
  ];
}

/** From the file's own folder up to the root, which is "". */
function foldersOf(path: string): string[] {
  const steps = path.split("/").slice(0, -1);
  return [...steps.map((_, at) => `${steps.slice(0, steps.length - at).join("/")}/`), ""];
}

function byApache(read: Settings): PathMatcher {
  const rules = new Map<string, ReturnType<typeof htaccessRules>>();
  return (path) => {
    const verdicts = foldersOf(path).flatMap((folder) => {
      const rulesHere = getOrAdd(rules, folder, () => htaccessRules(read(`${folder}.htaccess`)));
      const verdict = rulesHere(posix.basename(path));
      return verdict && (folder || verdict.isNamed) ? verdict : [];
    });
    // Apache applies every folder's own rules first, and then those that name files.
    return !!(verdicts.find(({ isNamed }) => isNamed) ?? verdicts[0])?.isClosed;
  };
}

function byIis(read: Settings): PathMatcher {
  const denials =
    ":is(deny, add[accesstype=deny i], remove):is([users*='?'], [users='*']):is(authorization > *)";
  const closedBy = (folder: string) =>
    selectAll<AnyNode, Element>(
      `${denials}, anonymousauthentication[enabled=false i]`,
      parseHtml(read(`${folder}web.config`) || read(`${folder}Web.config`)),
    ).map((denial) => {
      const path = closest(denial, ({ name }) => name === "location")?.attribs.path ?? "";
      return posix.join("/", folder, path.replace(/^~/, ""), "/").toLowerCase();
    });
  const closed = new Map<string, string[]>();
  return (path) =>
    foldersOf(path)
      .flatMap((folder) => getOrAdd(closed, folder, () => closedBy(folder)))
      .some((start) => start !== "/" && `/${path}/`.toLowerCase().startsWith(start));
}

function byNetlify(read: Settings): PathMatcher {
  const withPassword = read("_headers")
    .split(/^[ \t]*(?=\/)/m)
    .filter((rule) => /^\s*Basic-Auth:/im.test(rule));
  const withRole = read("_redirects").match(/^[ \t]*\/.*[ \t]Role=.*/gim) ?? [];
  const routes = [...withPassword, ...withRole].map((rule) => rule.trim().split(/\s/)[0]!);
  const tests = routes.filter(isPartial).map(routeTest);
  return (path) => tests.some((matches) => matches(path));
}

function byAzure(read: Settings): PathMatcher {
  try {
    const { routes = [] }: { routes?: { route: string; allowedRoles?: string[] }[] } = JSON.parse(
      read(AZURE_FILE) || "{}",
    );
    const rules = routes.map(({ route, allowedRoles }) => ({
      matches: routeTest(route),
      isClosed: isPartial(route) && allowedRoles?.includes("anonymous") === false,
    }));
    return (path) => !!rules.find(({ matches }) => matches(path))?.isClosed;
  } catch (error) {
    throw badInput(
      `${AZURE_FILE} cannot be read, so its protected pages are unknown: ${messageOf(error)}`,
      error,
    );
  }
}

function isPartial(route: string): boolean {
  return !/^\/?\*$/.test(route);
}

/** `*` is any text, `:name` one step, and `{a,b}` either. */
function routeTest(route: string): PathMatcher {
  const source = route
    .replace(/^\/|\/$/g, "")
    .replace(/[.+?^$()[\]\\|]/g, "\\$&")
    .replace(/\{([^}]*)\}/g, (_, choices: string) => `(${choices.replaceAll(",", "|")})`)
    .replaceAll("*", ".*")
    .replace(/:\w+/g, "[^/]+");
  const regex = new RegExp(`^${source}/?$`, "i");
  return (path) => [path, ...LINK_STYLES.map((style) => urlOf(path, style))].some((url) => regex.test(url));
}

/** By the rules for all robots, or for one named `inkling`. */
function byRobots(read: Settings): PathMatcher {
  const rules = read("robots.txt").replace(/^([ \t]*disallow[ \t]*:)[ \t]*(\/\**|\*+)(?![^\s#])/gim, "$1");
  const robots = robotsParser(`${SITE_ROOT}robots.txt`, rules);
  return (path) => !!rules && !!robots.isDisallowed(SITE_ROOT + urlOf(path), "inkling");
}
