import type { Hit } from "inkling-search";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../../shared/dom.ts";
import { Icon } from "../../shared/icon.tsx";
import { Marked } from "../../shared/marked.tsx";
import { keepScroll } from "../reader/scroll.ts";
import { addStep, amend, go, hrefOf, note, route, splitPage, step, visit } from "../route.ts";
import { scopes, titleOf } from "../state.ts";
import { placeOf } from "./hit-route.ts";
import { SearchStatus } from "./search-status.tsx";
import { useSearch } from "./use-search.ts";

/** Below this width, the results cover the page. The same as in viewer.css. */
const NARROW = matchMedia("(width < 48rem)");
const TOUCH = matchMedia("(pointer: coarse)");

/** The search box with its results. `children` take their place while the box is empty. */
export function SearchPanel({ children }: { children: ComponentChildren }) {
  const { q: query = "", page } = route.value;
  const scope = scopes.value.find(({ id }) => id === route.value.in)?.id;
  const { showsResults, verbatim = false, chosen: opened } = step.value;
  const { answer, isSlow, retry } = useSearch(query, scope, verbatim);
  const hits = answer?.hits ?? [];
  /** A page rather than a position, since a later stage may move it. */
  const [chosen, choose] = useState<string>();
  useLayoutEffect(() => choose(opened), [opened, query, scope, visit.value]);
  const position = Math.max(
    0,
    hits.findIndex(({ id }) => id === chosen),
  );
  const input = useShortcut();
  const name = query.trim().toLowerCase();
  const named =
    !scope && name.length > 1 && scopes.value.length > 1
      ? scopes.value.find(({ title }) => title.toLowerCase().startsWith(name))
      : undefined;

  /** The query for which Enter was pressed ahead of its answer. */
  const [entered, enter] = useState<string>();
  const isAnswered = answer?.query === query && (hits.length > 0 || answer.isFinal);

  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => keepScroll(list.current!, "resultsScroll"),
    [query, scope, showsResults, visit.value],
  );
  useLayoutEffect(() => {
    // On a touch screen, that would put a keyboard over the results.
    if (showsResults && (!page || NARROW.matches) && !TOUCH.matches) input.current!.focus();
  }, [visit.value]);

  const type = (q: string) => {
    enter(undefined);
    showResults(q !== "");
    amend({ q });
  };
  const open = (hit: Hit) => {
    note({ chosen: hit.id });
    go(placeOf(hit));
  };
  /** For a button that is about to go. */
  const thenToBox = (act: () => void) => () => {
    act();
    if (!TOUCH.matches) input.current!.focus();
  };
  useEffect(() => {
    if (entered !== query || !isAnswered) return;
    enter(undefined);
    if (hits[0] && !answer.distant) open(hits[0]);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const { key } = event;
    if (isComposing(event)) return;
    if ((key === "ArrowDown" || key === "ArrowUp") && hits.length > 0) {
      const next = (position + (key === "ArrowDown" ? 1 : hits.length - 1)) % hits.length;
      choose(hits[next]!.id);
      document.getElementById(`hit-${next}`)!.scrollIntoView({ block: "nearest" });
    } else if (key === "Enter" && query && !isAnswered) enter(query);
    else if (key === "Enter" && hits.length > 0) open(hits[position]!);
    else if (key === "Tab" && named && !event.shiftKey) amend({ q: "", in: named.id });
    else if (key === "Escape" && query) type("");
    else if ((key === "Escape" || key === "Backspace") && !query && scope) amend({ in: undefined });
    else return;
    event.preventDefault();
  };

  // Spread, because Preact's types allow this role only beside a `list`.
  const combobox: object = {
    role: "combobox",
    "aria-controls": "hits",
    "aria-autocomplete": "list",
    "aria-expanded": hits.length > 0,
    "aria-activedescendant": hits.length > 0 ? `hit-${position}` : undefined,
  };

  return (
    <>
      <search class="search-box">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          {...combobox}
          aria-label="Search"
          placeholder={scope ? `Search ${titleOf(scope)}` : "Search"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => type(currentTarget.value)}
          onFocus={() => showResults(query !== "")}
          onKeyDown={onKeyDown}
        />
        {scopes.value.length > 1 && (
          <select
            aria-label="Where to search"
            value={scope ?? ""}
            onChange={({ currentTarget }) => amend({ in: currentTarget.value || undefined })}
          >
            <option value="">All</option>
            {scopes.value.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </select>
        )}
      </search>
      <div ref={list} class="side-body">
        {named && (
          <p class="hint faint">
            <kbd>Tab</kbd> searches only {named.title}
          </p>
        )}
        <SearchStatus
          answer={answer}
          isSlow={isSlow}
          onInsist={thenToBox(() => note({ verbatim: true }))}
          onRetry={thenToBox(retry)}
        />
        <div
          id="hits"
          role="listbox"
          aria-label="Results"
          aria-busy={answer && !(answer.isFinal && answer.query === query)}
          data-stage={answer?.stage}
          hidden={hits.length === 0}
        >
          {hits.map((hit, at) => (
            <a
              key={hit.id}
              id={`hit-${at}`}
              role="option"
              tabIndex={-1}
              dir="auto"
              aria-selected={at === position}
              aria-current={hit.id === page ? "page" : undefined}
              href={hrefOf(placeOf(hit))}
              onClick={() => note({ chosen: hit.id })}
            >
              <HitText hit={hit} />
            </a>
          ))}
        </div>
        {!name && children}
      </div>
    </>
  );
}

function HitText({ hit }: { hit: Hit }) {
  const heading = hit.sections[0]!.headings.slice(-2).join(" › ");
  return (
    <>
      <span class="hit-title">{hit.title}</span>
      {scopes.value.length > 1 && <span class="tag">{titleOf(splitPage(hit.id)[0])}</span>}
      {heading && <span class="hit-section">{heading}</span>}
      <span class="hit-excerpt">
        <Marked {...hit} />
      </span>
    </>
  );
}

/** Results that cover the page are a step of their own, so that Back from them uncovers it. */
function showResults(showsResults: boolean): void {
  if (showsResults === !!step.peek().showsResults) return;
  if (showsResults && NARROW.matches && !step.peek().isForResults)
    addStep({ showsResults, isForResults: true });
  else note({ showsResults });
}

/** `/` and Ctrl+K or ⌘K lead to the input. */
function useShortcut() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const isModified = event.ctrlKey || event.metaKey;
      if (isModified ? event.key !== "k" : event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current!.focus();
      input.current!.select();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return input;
}
