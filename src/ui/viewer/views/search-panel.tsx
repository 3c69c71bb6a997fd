import { type Hit, STAGES } from "inkling-search";
import { plural } from "inkling-search/internal";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Alert } from "../../shared/alert.tsx";
import { Icon } from "../../shared/icon.tsx";
import { Marked } from "../../shared/marked.tsx";
import { amend, go, hrefOf, route, splitPage } from "../route.ts";
import { isSearching, scopes, titleOf, viewerSearch } from "../state.ts";
import { type Answer, LIMIT } from "../viewer-search.ts";
import { placeOf } from "./hit-route.ts";

const STAGE_NAMES = {
  keyword: "by words",
  instant: "by words and meaning",
  model: "with the model",
  rerank: "reranked",
};

/** The search box with its results. `children` take their place while the box is empty. */
export function SearchPanel({ children }: { children: ComponentChildren }) {
  const { q: query = "", page } = route.value;
  const scope = scopes.value.find(({ id }) => id === route.value.in)?.id;
  const [insistedOn, insist] = useState<string>();
  const answer = useAnswer(query, scope, insistedOn === query);
  const hits = answer?.hits ?? [];
  /** A page rather than a position, since a later stage may move it. */
  const [chosen, choose] = useState<string>();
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

  const type = (q: string) => {
    enter(undefined);
    amend({ q });
    choose(undefined);
    isSearching.value = q !== "";
  };
  const open = (hit: Hit) => {
    choose(hit.id);
    isSearching.value = false;
    go(placeOf(hit));
    // Once it is no longer hidden behind the results.
    requestAnimationFrame(() => document.querySelector("main")!.focus());
  };
  useEffect(() => {
    if (entered !== query || !isAnswered) return;
    enter(undefined);
    if (hits[0] && !answer.distant) open(hits[0]);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const { key } = event;
    if (event.isComposing) return;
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
          onFocus={() => {
            isSearching.value = query !== "";
          }}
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
      <div class="side-body">
        {named && (
          <p class="hint faint">
            <kbd>Tab</kbd> searches only {named.title}
          </p>
        )}
        <Status answer={answer} onInsist={() => insist(query)} />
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
              onClick={(event) => event.ctrlKey || event.metaKey || event.shiftKey || open(hit)}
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

function Status({ answer, onInsist }: { answer: Answer | undefined; onInsist(): void }) {
  if (!answer) return <p role="status" />;
  const { query, hits, stage, isFinal, mendedQuery, distant, problem } = answer;
  const corrected = answer.corrected && hits.length > 0;
  const none = isFinal && !problem ? `Nothing found for “${query}”` : "";
  const some = hits.length < LIMIT ? plural(hits.length, "result") : `The best ${hits.length}`;
  return (
    <div class="status faint">
      <p role="status">
        {hits.length === 0 ? none : distant ? "Nothing close. The nearest pages" : some}
        {corrected && ` for “${mendedQuery}”`}
      </p>
      {hits.length > 0 && (
        <span class="stages">
          {STAGE_NAMES[stage]}
          {STAGES.map((each, at) => (
            <i key={each} class={at <= STAGES.indexOf(stage) ? "reached" : ""} />
          ))}
        </span>
      )}
      {corrected && (
        <button type="button" class="quiet" onClick={onInsist}>
          Search for “{query}” as typed
        </button>
      )}
      <Alert text={problem} />
    </div>
  );
}

function useAnswer(query: string, scope: string | undefined, verbatim: boolean): Answer | undefined {
  const [answer, show] = useState<Answer>();
  useLayoutEffect(() => {
    if (!query.trim()) return show(undefined);
    show((earlier) => earlier && { ...earlier, isFinal: false });
    return viewerSearch.search(query, { scope, verbatim }, show);
  }, [query, scope, verbatim, viewerSearch.version.value]);
  return answer;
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
