import { listIn } from "../dom.ts";
import type { Box } from "./box.ts";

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

/** Of several elements, the first that is shown takes the key. */
export function listenForShortcuts(box: Box): void {
  const onKey = (event: KeyboardEvent) => {
    const { letter, plain } = shortcutsOf(box.host);
    // Autofill sends key events that have no key.
    const { key = "", code, altKey, shiftKey } = event;
    const hasModifier = event.ctrlKey || event.metaKey;
    // On a keyboard without Latin letters, a shortcut goes by the key's place.
    const isLetter = /^[ -~]/.test(key) ? key.toUpperCase() === letter : code === `Key${letter}`;
    const isShortcut = hasModifier ? isLetter && !shiftKey : key === plain && !isTyping(event);
    if (!isShortcut || altKey || event.defaultPrevented || box.host.getClientRects().length === 0) return;
    event.preventDefault();
    if (box.isModal) box.dismiss();
    else box.summon();
  };
  addEventListener("keydown", onKey, { signal: box.signal });
}

function isTyping(event: Event): boolean {
  const target = event.composedPath()[0] as HTMLElement;
  return target.isContentEditable || /^(input|textarea|select)$/.test(target.localName);
}
