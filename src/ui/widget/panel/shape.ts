/** A class of the panel, and what the panel holds while it has it. */
const CLASSES = {
  busy: ":scope > [aria-busy]",
  "with-menus": "[part=menu]",
  "with-open-menu": "[part=menu][open]",
  "with-footer": "[part=footer] :is([part=count], progress, label):not([hidden])",
};

/**
 * Tells the styles what the panel holds, since Firefox has no `:has` before version 121.
 * Returns what does so at once, for a caller that is about to measure.
 */
export function followShape(panel: HTMLElement): () => void {
  const update = () => {
    for (const [name, selector] of Object.entries(CLASSES))
      panel.classList.toggle(name, panel.querySelector(selector) !== null);
  };
  const attributeFilter = ["aria-busy", "open", "hidden"];
  new MutationObserver(update).observe(panel, { subtree: true, childList: true, attributeFilter });
  return update;
}
