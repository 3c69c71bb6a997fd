/** What the oldest supported browsers lack, by MDN's compatibility data. A feature is named by its path there. */
import { createRequire } from "node:module";
import { OLDEST_BROWSERS } from "../../../vite.config.ts";

export const DATA = createRequire(import.meta.url)("@mdn/browser-compat-data");

export function featureAt(path) {
  return path
    .split(".")
    .reduce((node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined), DATA);
}

/** Of all that MDN knows at this path, the names. */
export function namesIn(path) {
  return Object.keys(featureAt(path) ?? {}).filter((name) => name !== "__compat");
}

/** Whether MDN knows the feature, and one of the browsers is without it. */
export function isMissing(path, prefix) {
  const { support } = featureAt(path)?.__compat ?? {};
  const has = ([browser, version]) =>
    [support[browser]].flat().some((each) => {
      if (!each || each.flags || each.alternative_name || (each.prefix && each.prefix !== prefix))
        return false;
      return isReached(each.version_added, version) && !isReached(each.version_removed, version);
    });
  return !!support && !Object.entries(OLDEST_BROWSERS).every(has);
}

/** MDN also writes `false`, `"preview"` and `"≤18"`. */
function isReached(since, version) {
  const number = /\d[\d.]*/.exec(since)?.[0];
  return number !== undefined && number.localeCompare(version, "en", { numeric: true }) <= 0;
}

const inside = (parent) => namesIn(parent).map((name) => `${parent}.${name}`);
const lastOf = (path) => path.split(".").at(-1);

/** The interfaces and built-in objects, by the names that a script calls them. */
export const OWNERS = new Map([
  ...[...inside("api"), ...inside("javascript.builtins")].map((path) => [lastOf(path), path]),
  ...inside("javascript.builtins.Intl").map((path) => [`Intl.${lastOf(path)}`, path]),
  ...inside("webassembly.api").map((path) => [`WebAssembly.${lastOf(path).replace("_static", "")}`, path]),
]);

/** Each member of those that all the browsers have. Nothing else can be reached but through one of these. */
export const MEMBERS = [...OWNERS].flatMap(([owner, parent]) =>
  isMissing(parent)
    ? []
    : inside(parent).map((path) => ({
        path,
        owner,
        name: lastOf(path)
          .replace(/_static$/, "")
          .replace(/(.*)_event$/, "on$1"),
      })),
);

/** Takes from a page or a worker whatever one of the browsers lacks. */
export function removingScript() {
  const globals = [...OWNERS].filter(([name, path]) => !name.includes(".") && isMissing(path));
  const members = MEMBERS.filter(({ path }) => isMissing(path)).map(({ owner, name }) => [owner, name]);
  return `{
    const remove = (object, name) =>
      Reflect.deleteProperty(Object(object), name.startsWith("@@") ? Symbol[name.slice(2)] : name);
    for (const [path, name] of ${JSON.stringify(members)}) {
      const owner = path === "TypedArray"
        ? Object.getPrototypeOf(Int8Array)
        : path.split(".").reduce((object, key) => object?.[key], self);
      for (const object of [owner, owner?.prototype, /^Window$|GlobalScope$/.test(path) && owner && self]) remove(object, name);
    }
    for (const name of ${JSON.stringify(globals.map(([name]) => name))}) remove(self, name);
  }`;
}
