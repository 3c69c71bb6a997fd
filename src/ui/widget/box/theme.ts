const followed = new WeakSet<Element>();

/** Gives `root` the class `dark` while the page is dark, however the page came to be so. */
export function followTheme(host: Element, root: HTMLElement, signal: AbortSignal): void {
  if (followed.has(root)) return;
  followed.add(root);
  const update = () => {
    const theme = host.getAttribute("theme");
    root.classList.toggle("dark", theme === "dark" || (theme !== "light" && hasLightText(root)));
  };
  update();
  const pages = [document.documentElement, document.body];
  const observer = new MutationObserver(update);
  for (const each of pages) observer.observe(each, { attributes: true });
  observer.observe(host, { attributeFilter: ["theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, { signal });
  addEventListener("transitionend", ({ target }) => pages.includes(target as HTMLElement) && update(), {
    signal,
  });
}

function hasLightText(probe: HTMLElement): boolean {
  const { color } = getComputedStyle(document.querySelector("main") ?? document.body);
  // Mixing has the browser turn any notation into `color(srgb r g b)`.
  probe.style.outlineColor = `color-mix(in srgb, ${color}, ${color})`;
  const channels = getComputedStyle(probe).outlineColor.split(" ").slice(1, 4);
  return channels.reduce((sum, channel) => sum + Number.parseFloat(channel), 0) > 1.6;
}
