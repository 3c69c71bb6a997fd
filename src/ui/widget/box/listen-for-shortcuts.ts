import type { Box } from "./box.ts";
import { shortcutsOf } from "./shortcuts.ts";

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
