import postcss from "postcss";
import { featureAt, isMissing, namesIn } from "./features.ts";

/** Functions and units are filed under their types, up to two deep. */
const TYPES = new Map(
  namesIn("css.types")
    .flatMap((type) => namesIn(`css.types.${type}`).map((name) => [name, `css.types.${type}.${name}`]))
    .concat(namesIn("css.types").map((type) => [type, `css.types.${type}`])),
);

/** The features of a style sheet that a supported browser lacks, but for those with a fallback. */
export function missingInStyles(css) {
  const found = [];
  const note = (path, prefix) => isMissing(path, prefix) && found.push(path);

  const visit = (node) => {
    if (node.type === "atrule") {
      if (node.name === "supports") return;
      note(`css.at-rules.${node.name}`);
      for (const name of wordsIn(node.params, /\(([\w-]+)/g)) note(`css.at-rules.${node.name}.${name}`);
    } else if (node.type === "rule") {
      if (node.parent.type === "rule" || node.selector.includes("&")) note("css.selectors.nesting");
      // One unknown selector voids its whole list.
      const isShared = node.selectors.some((each) => missingInSelector(each).length === 0);
      for (const path of missingInSelector(node.selector)) found.push(isShared ? `${path} in a list` : path);
    } else if (node.type === "decl") {
      const unprefixed = (prop) => prop.replace(/^-\w+-/, "");
      const same = node.parent.nodes.filter(({ prop }) => prop && unprefixed(prop) === unprefixed(node.prop));
      // A browser passes over what it does not know, and keeps the declaration before. `var` defeats that.
      if (same[0] !== node && !node.value.includes("var(")) return;
      const [property, prefix] = [`css.properties.${unprefixed(node.prop)}`, /^-\w+-/.exec(node.prop)?.[0]];
      if (!prefix || same.length > 1) note(property, prefix);
      if (featureAt(property) && isMissing(property)) return;
      for (const word of wordsIn(node.value, /(?<![\w-])([a-z][\w-]*)/g)) note(`${property}.${word}`, prefix);
      for (const name of wordsIn(node.value, /([\w-]+)\(/g)) if (TYPES.has(name)) note(TYPES.get(name));
      for (const unit of wordsIn(node.value, /(?<![\w#])[\d.]+([a-z]+)/g)) note(`css.types.length.${unit}`);
    }
    for (const child of node.nodes ?? []) visit(child);
  };
  visit(postcss.parse(css));
  return found;
}

export function missingInSelector(selector) {
  return wordsIn(selector, /:([a-z][\w-]*)/g)
    .map((name) => `css.selectors.${name}`)
    .filter((path) => isMissing(path));
}

function wordsIn(text, pattern) {
  return Array.from(
    text.replace(/url\([^"')]*\)|"[^"]*"|'[^']*'/g, "").matchAll(pattern),
    ([, word]) => word,
  );
}
