import { isTraversal, parse, type Selector } from "css-what";
import type { Element } from "domhandler";

/**
 * A quick test that passes all that a selector matches, and little else. As in browsers, each alternative is known
 * by one class, name or attribute that its element must have; css-select would try every alternative in turn.
 */
export function prefilterFor(css: string): (element: Element) => boolean {
  const [classes, names, attributes] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const add = (alternative: Selector[]): boolean => {
    const own = alternative.slice(alternative.findLastIndex(isTraversal) + 1);
    for (const part of own) {
      if (part.type === "tag") return !!names.add(part.name.toLowerCase());
      if (part.type === "pseudo" && part.name === "is" && Array.isArray(part.data))
        return part.data.every(add);
      if (part.type !== "attribute" || part.action === "not") continue;
      if (part.name === "class" && part.action === "element") return !!classes.add(part.value);
      return !!attributes.add(part.name.toLowerCase());
    }
    return false;
  };
  if (!parse(css).every(add)) return () => true;

  const escaped = Array.from(classes, (name) => name.replace(/[^\w-]/g, "."));
  const anyClass = classes.size > 0 ? new RegExp(escaped.join("|"), "is") : undefined;
  const wanted = [...attributes];
  return ({ name, attribs }) =>
    names.has(name) ||
    (attribs.class !== undefined && !!anyClass?.test(attribs.class)) ||
    wanted.some((attribute) => attribs[attribute] !== undefined);
}
