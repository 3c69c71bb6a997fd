import { listIn } from "../../shared/dom.ts";

/** Which shortcuts an element has: as `aria-keyshortcuts` names them, and as its box shows one. */
export function shortcutsOf(host: Element) {
  const named = listIn(host, "shortcuts") ?? ["mod+k", "/"];
  const letter = named.map((name) => /^mod\+(.)$/i.exec(name)?.[1]?.toUpperCase()).find(Boolean);
  const plain = named.find((name) => name.length === 1);
  const isApple = /Mac|iP/.test(navigator.platform);
  return {
    letter,
    plain,
    keys:
      [letter && `${isApple ? "Meta" : "Control"}+${letter}`, plain].filter(Boolean).join(" ") || undefined,
    hint: letter ? `${isApple ? "⌘" : "Ctrl "}${letter}` : plain,
  };
}
