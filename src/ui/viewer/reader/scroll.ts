/** Where a passage comes to rest, as a share of the pane's height, so that its heading is usually in sight too. */
const PASSAGE_HEIGHT = 0.3;
/** Clears the bar at the top of the pane. */
export const TOP_MARGIN = 64;
const SETTLING_MS = 100;

/** Scrolls to where the reader left this step of the history, or else to the target, or to the top. */
export function scrollTo(pane: HTMLElement, target?: Range | Element): void {
  const margin = target instanceof Range ? pane.clientHeight * PASSAGE_HEIGHT : TOP_MARGIN;
  const distance = target && target.getBoundingClientRect().top - pane.getBoundingClientRect().top - margin;
  pane.scrollTop = history.state?.scrollTop ?? (distance === undefined ? 0 : pane.scrollTop + distance);
}

/** Keeps the pane's position in the history, since browsers restore only the window's. Returns what stops it. */
export function rememberScroll(pane: HTMLElement): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const remember = () => history.replaceState({ scrollTop: pane.scrollTop }, "");
  const listening = new AbortController();
  const { signal } = listening;
  const stop = () => {
    clearTimeout(timer);
    listening.abort();
  };
  const rememberSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(remember, SETTLING_MS);
  };
  pane.addEventListener("scroll", rememberSoon, { signal });
  pane.addEventListener("click", remember, { signal, capture: true });
  addEventListener("popstate", stop, { signal });
  return stop;
}
