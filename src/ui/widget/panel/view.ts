/**
 * Tells the styles what part of the page a phone shows. That is not the window where a wide table has stretched the
 * page, or where the keyboard covers half of it.
 */
export function followView(root: HTMLElement, signal: AbortSignal): void {
  const view = globalThis.visualViewport;
  if (!view) return;
  const update = () => {
    // A visitor who zooms in wants to move about, not to have the frame follow.
    if (view.scale > 1.01) return;
    const { offsetLeft: left, offsetTop: top, width, height } = view;
    for (const [name, pixels] of Object.entries({ left, top, width, height }))
      root.style.setProperty(`--view-${name}`, `${pixels}px`);
    root.style.setProperty("--view-scale", String(view.scale));
  };
  for (const type of ["resize", "scroll"]) view.addEventListener(type, update, { signal });
  update();
}
