/** Showing one document, safely, with its hit marked. */

import type { Hit } from "inkling-search";
import { nameOf } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Alert } from "../../shared/alert.tsx";
import { Icon } from "../../shared/icon.tsx";
import { hrefOf, route, splitPage, visit } from "../route.ts";
import { downloads, recent, titleOf, VIEWER_TITLE, viewerSearch } from "../state.ts";
import { OWN } from "../storage/own-files.ts";
import { openDocs, versionOf } from "./open-set.ts";
import { Outline } from "./outline.tsx";
import { rememberScroll, scrollTo } from "./scroll.ts";
import type { DocumentView } from "./view.ts";

const MAX_RECENT = 12;

/** One page, with its outline and related pages. */
export function Reader({ page }: { page: string }) {
  const [set, path] = splitPage(page);
  const host = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<{ view?: DocumentView; title?: string; problem?: string }>({});
  const { view, title, problem } = state;

  // A page that is on the screen stays there while its host cannot be reached.
  const version = useRef(versionOf(set));
  version.current = versionOf(set) ?? (view ? version.current : undefined);

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const open = async () => {
      const [docs, { openView }] = await Promise.all([openDocs(set), import("./open-view.ts")]);
      const view = await openView(host.current!, { docs, path, signal });
      signal.throwIfAborted();
      const title = docs.pages.find((other) => other.path === path)?.title ?? view.title ?? nameOf(path);
      document.title = `${title} · ${VIEWER_TITLE}`;
      recent.value = [{ page, title }, ...recent.value.filter((other) => other.page !== page)].slice(
        0,
        MAX_RECENT,
      );
      setState({ view, title });
    };
    open().catch((error) => {
      if (signal.aborted) return;
      setState({ problem: messageOf(error) });
      // If the host has another version now, that opens the page again.
      downloads.refresh();
    });
    return () => leaving.abort();
  }, [page, version.current]);

  useLayoutEffect(() => {
    const pane = document.querySelector("main")!;
    let isCurrent = true;
    let forget = () => {};
    view?.locate(route.peek()).then((target) => {
      if (!isCurrent) return;
      scrollTo(pane, target);
      forget = rememberScroll(pane);
    });
    return () => {
      isCurrent = false;
      forget();
    };
  }, [view, visit.value]);

  return (
    <div class="reader">
      <header class="bar">
        <button type="button" class="quiet" aria-label="Back" onClick={() => history.back()}>
          <Icon name="back" />
        </button>
        <nav aria-label="Breadcrumb">
          <a href={hrefOf({ page: `${set}/` })}>{titleOf(set)}</a>
          {title && <span aria-current="page">{title}</span>}
        </nav>
        {set !== OWN && <CopyLink />}
      </header>
      {view && view.outline.length > 1 && <Outline page={page} entries={view.outline} />}
      <article aria-busy={!view && !problem}>
        <Alert kind="notice" text={problem && `This page cannot be shown. ${problem}`} />
        <div ref={host} hidden={!!problem} />
      </article>
      {view && <Related page={page} />}
    </div>
  );
}

function CopyLink() {
  const [copied, setCopied] = useState<string>();
  const href = hrefOf(route.value);
  if (!navigator.clipboard) return null;
  const copy = () =>
    navigator.clipboard.writeText(new URL(href, location.href).href).then(() => setCopied(href));
  return (
    <button type="button" class="quiet" onClick={copy}>
      <Icon name={copied === href ? "check" : "link"} />
      <span aria-live="polite">{copied === href ? "Copied" : "Copy link"}</span>
    </button>
  );
}

function Related({ page }: { page: string }) {
  const [hits, setHits] = useState<Hit[]>([]);
  useEffect(() => {
    const leaving = new AbortController();
    // A page that is not in the index, such as an image, has none.
    viewerSearch.related(page, leaving.signal).then(setHits, () => {});
    return () => leaving.abort();
  }, [page, viewerSearch.version.value]);
  if (hits.length === 0) return null;
  return (
    <nav class="related" aria-labelledby="related">
      <h2 id="related" class="label">
        Related pages
      </h2>
      <ul>
        {hits.map(({ id, title }) => (
          <li key={id}>
            <a href={hrefOf({ page: id })}>{title}</a>
          </li>
        ))}
      </ul>
    </nav>
  );
}
