/** The viewer's screens. */
import { useLayoutEffect } from "preact/hooks";
import { DropTarget } from "../../shared/file-picker.tsx";
import { Icon, Logo } from "../../shared/icon.tsx";
import { arrive, readingPane } from "../reader/arrive.ts";
import { Reader } from "../reader/reader.tsx";
import { forgetRead, recent } from "../recent.ts";
import { hrefOf, route, splitPage, step, visit } from "../route.ts";
import { downloads, scopes, theme, titleOf, VIEWER_TITLE } from "../state.ts";
import { Library } from "./library.tsx";
import { PageList } from "./page-list.tsx";
import { receive } from "./receive.ts";
import { SearchPanel } from "./search-panel.tsx";

export function App() {
  const { page } = route.value;
  const [set, path] = splitPage(page ?? "");
  useLayoutEffect(() => {
    // The window does not scroll, so the keys that do need the focus here. A search without a page has it in the box.
    if (page || !step.peek().showsResults) readingPane().focus({ preventScroll: true });
    if (path) return;
    document.title = VIEWER_TITLE;
    return arrive(readingPane());
  }, [visit.value]);

  return (
    <div class={step.value.showsResults ? "app searching" : "app"}>
      <aside class="side" aria-label="Search">
        {/* The one link that ends the search. */}
        <a class="brand" href="#q=&in=" aria-label={`${VIEWER_TITLE}: library`}>
          <Logo />
          <span>{VIEWER_TITLE}</span>
        </a>
        <button
          type="button"
          class="quiet theme"
          aria-label="Switch between light and dark"
          onClick={switchTheme}
        >
          <Icon name="theme" />
        </button>
        <SearchPanel>
          <Shortcuts />
        </SearchPanel>
      </aside>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so from the keyboard */}
      <main tabIndex={0}>
        <Losses />
        {!page ? <Library /> : path ? <Reader key={page} page={page} /> : <PageList key={set} set={set} />}
        {!page && <Recent class="narrow-only" />}
      </main>
      <DropTarget onFiles={receive} />
    </div>
  );
}

function Shortcuts() {
  const [current] = splitPage(route.value.page ?? "");
  return (
    <>
      <nav class="shortcuts" aria-label="Sets">
        <a href={hrefOf({})} aria-current={current ? undefined : "page"}>
          Library
        </a>
        <h2 class="label">Sets</h2>
        {scopes.value.map(({ id, title, home = "", pageCount }) => (
          <a key={id} href={hrefOf({ page: `${id}/${home}` })} aria-current={id === current || undefined}>
            <span>{title}</span>
            <span class="faint">{pageCount.toLocaleString("en")}</span>
          </a>
        ))}
      </nav>
      <Recent class="" />
      <p class="keys faint">
        <kbd>/</kbd> search <kbd>↑</kbd>
        <kbd>↓</kbd> choose <kbd>Enter</kbd> open
      </p>
    </>
  );
}

function Recent(props: { class: string }) {
  const pages = recent.value;
  if (pages.length === 0) return null;
  const clear = () => {
    forgetRead(() => true);
    readingPane().focus({ preventScroll: true });
  };
  return (
    <nav class={`shortcuts ${props.class}`} aria-label="Recently read">
      <div class="section-head">
        <h2 class="label">Recently read</h2>
        <button type="button" class="quiet" onClick={clear}>
          Clear
        </button>
      </div>
      {pages.map(({ page, title }) => (
        <a key={page} href={hrefOf({ page })}>
          <span>{title}</span>
          <span class="faint">{titleOf(splitPage(page)[0])}</span>
        </a>
      ))}
    </nav>
  );
}

function Losses() {
  const lost = Object.entries(downloads.lost.value);
  if (lost.length === 0) return null;
  const dismiss = () => {
    for (const [key] of lost) downloads.expect(key, undefined);
    readingPane().focus({ preventScroll: true });
  };
  return (
    <div class="notice loss" role="alert">
      <p>
        The browser has cleared what was saved here:{" "}
        {new Intl.ListFormat("en").format(lost.map(([, title]) => title))}. Browsers do this when space runs
        low, or when a site has not been visited for a while. Add it again in the{" "}
        <a href={hrefOf({})}>library</a>.
      </p>
      <button type="button" class="quiet" aria-label="Dismiss" onClick={dismiss}>
        <Icon name="close" />
      </button>
    </div>
  );
}

/** Back to the system's choice, rather than to a fixed copy of it. */
function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (theme.value ?? system) === "dark" ? "light" : "dark";
  theme.value = next === system ? undefined : next;
}
