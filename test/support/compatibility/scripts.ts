import { parseSync, transformWithOxc, Visitor } from "vite";
import { attempt } from "../../../src/core/util/attempt.ts";
import { groupBy } from "../../../src/core/util/maps.ts";
import { BROWSER_TARGET } from "../../../vite.config.ts";
import { featureAt, isMissing, MEMBERS, OWNERS } from "./features.ts";
import { missingInSelector, missingInStyles } from "./styles.ts";

const BY_NAME = groupBy(MEMBERS, ({ name }) => name);
const GLOBAL_OBJECTS = ["globalThis", "self", "window"];
const GIVE_ITERATORS = ["keys", "values", "entries", "matchAll"];
const TAKE_SELECTORS = /^(matches|closest|querySelector(All)?)$/;
const EXPRESSIONS = "javascript.regular_expressions";

/**
 * The features that a built script uses and a supported browser lacks. Such a script has no types, so a member of an
 * unknown object counts if no browser's object had one of that name before, and the script itself defines none.
 */
export async function missingInScript(code) {
  const found = new Set();
  const note = (path) => path && isMissing(path) && found.add(path);
  const [used, defined] = [new Set(), new Set()];
  const [notMeant, assigned] = [new Set(), new Set()];
  // Of `Response.json` and `response.json`, the static one is listed last.
  const memberOf = (owner, name) => BY_NAME.get(name)?.findLast((member) => member.owner === owner)?.path;
  const noteGlobal = (name) => note(OWNERS.get(name) ?? memberOf("Window", name));

  const noteExpression = (pattern, flags) => {
    if (flags?.includes("v")) note("javascript.builtins.RegExp.unicodeSets");
    const bare = pattern?.replace(/\\.|\[(\\.|[^\]])*\]/g, "") ?? "";
    if (/\(\?[ims-]+:/.test(bare)) note(`${EXPRESSIONS}.modifier`);
    const groups = bare.match(/\(\?<\w+>/g) ?? [];
    if (new Set(groups).size < groups.length)
      note(`${EXPRESSIONS}.named_capturing_group.duplicate_named_capturing_groups`);
  };
  const noteCall = ({ callee, optional, arguments: [first, second] }) => {
    // What is followed by `?.` may be missing.
    if (optional) notMeant.add(callee);
    if (callee.property?.name === "assign") for (const each of second?.properties ?? []) assigned.add(each);
    if (TAKE_SELECTORS.test(callee.property?.name))
      for (const path of missingInSelector(textOf(first) ?? "")) found.add(`${path} in a query`);
    if (callee.name === "RegExp") noteExpression(textOf(first), textOf(second));
    if (callee.name === "Worker") note("api.Worker.Worker.ecmascript_modules");
    if (callee.property?.name === "addEventListener") used.add(`on${textOf(first)}`);
    if (callee.property?.name === "register" && callee.object.property?.name === "serviceWorker")
      if (second?.properties?.some(({ value }) => textOf(value) === "module"))
        note("api.ServiceWorker.ecmascript_modules");
    const source = callee.object?.callee;
    if (
      GIVE_ITERATORS.includes(source?.property?.name) &&
      callee.object.arguments.length <= +(source.property.name === "matchAll")
    )
      note(`javascript.builtins.Iterator.${callee.property.name}`);
  };
  const noteText = (node) => {
    const text = textOf(node);
    if (/\{\s*[\w-]+:[^{}]*\}/.test(text))
      for (const path of attempt(() => missingInStyles(text)) ?? []) found.add(path);
  };
  const skipKey = (node) => {
    if (!node.computed) (assigned.has(node) ? used : defined).add(node.key.name ?? node.key.value);
    if (!node.computed && !node.shorthand) notMeant.add(node.key);
  };

  new Visitor({
    Identifier: (node) => node.name.length > 2 && !notMeant.has(node) && noteGlobal(node.name),
    MemberExpression(node) {
      const { object, property, computed, optional } = node;
      if (optional) notMeant.add(object);
      if (!computed) notMeant.add(property);
      if (computed || notMeant.has(node)) return;
      const { name } = property;
      if (GLOBAL_OBJECTS.includes(object.name)) return noteGlobal(name);
      const owner = object.name?.replace(
        /^(navigator|document)$/,
        (word) => word[0].toUpperCase() + word.slice(1),
      );
      const known = OWNERS.get(`${owner}.${name}`) ?? memberOf(owner, name);
      if (known) note(known);
      else if (property.type === "Identifier") used.add(name);
    },
    UnaryExpression: ({ operator, argument }) => ["!", "typeof"].includes(operator) && notMeant.add(argument),
    AssignmentExpression({ left }) {
      if (left.object?.type === "ThisExpression" || left.object?.property?.name === "prototype")
        defined.add(left.property.name);
    },
    Property: skipKey,
    PropertyDefinition: skipKey,
    MethodDefinition: skipKey,
    CallExpression: noteCall,
    NewExpression: noteCall,
    Literal: (node) => (node.regex ? noteExpression(node.regex.pattern, node.regex.flags) : noteText(node)),
    TemplateLiteral: noteText,
  }).visit(parseSync("script.js", code).program);

  for (const name of used) {
    const members = defined.has(name) ? [] : (BY_NAME.get(name) ?? []);
    if (members.every(({ path }) => isMissing(path))) note(members.find(isStandardOfInstances)?.path);
  }
  return [...found, ...((await hasNewerSyntax(code)) ? ["syntax"] : [])].sort();
}

function isStandardOfInstances({ path }) {
  const { status, spec_url } = featureAt(path).__compat ?? {};
  const isOfInstances = path.startsWith("javascript")
    ? /prototype/i.test(spec_url)
    : !path.endsWith("_static");
  return isOfInstances && status?.standard_track && !status.experimental;
}

function textOf(node) {
  if (node?.type === "TemplateLiteral") return node.quasis.map(({ value }) => value.cooked).join("");
  return typeof node?.value === "string" ? node.value : undefined;
}

/** Whether a compiler would rewrite anything for those browsers. */
async function hasNewerSyntax(code) {
  const [kept, lowered] = await Promise.all(
    ["esnext", BROWSER_TARGET].map((target) =>
      transformWithOxc(code, "script.js", { target, sourcemap: false }),
    ),
  );
  return kept.code !== lowered.code;
}
