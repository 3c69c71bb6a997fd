import { lineage } from "../../shared/dom.ts";

const followed = new WeakSet<Element>();

/**
 * Gives `root` the class `dark` while the page is dark at `ground`, however it came to be so, and `contrary` while
 * the owner has asked for the other theme.
 */
export function followTheme(
  host: Element,
  root: HTMLElement,
  ground: () => Element,
  signal: AbortSignal,
): void {
  const update = () => {
    const theme = host.getAttribute("theme");
    const isPageDark = hasLightText(ground(), root);
    const isDark = theme === "dark" || (theme !== "light" && isPageDark);
    root.classList.toggle("dark", isDark);
    root.classList.toggle("contrary", isDark !== isPageDark);
  };
  update();
  if (followed.has(root)) return;
  followed.add(root);
  const observer = new MutationObserver(update);
  observer.observe(host, { attributeFilter: ["theme"] });
  for (const each of lineage(ground())) observer.observe(each, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, { signal });
  addEventListener("transitionend", ({ target }) => (target as Node).contains(ground()) && update(), {
    signal,
  });
  // A style sheet may come late, or be swapped for another.
  const onLoad = ({ target }: Event) => target instanceof HTMLLinkElement && update();
  document.addEventListener("load", onLoad, { signal, capture: true });
}

function hasLightText(ground: Element, probe: HTMLElement): boolean {
  const { color } = getComputedStyle(ground);
  const sum = (text: string) =>
    (text.match(/-?[\d.]+(e-\d+)?/g) ?? []).slice(0, 3).reduce((sum, channel) => sum + Number(channel), 0);
  if (color.startsWith("rgb")) return sum(color) / 255 > 1.6;
  // Mixing has the browser turn any other notation into `color(srgb r g b)`.
  probe.style.outlineColor = `color-mix(in srgb, ${color}, ${color})`;
  return sum(getComputedStyle(probe).outlineColor) > 1.6;
}
