/** Showing one document, safely, with its hit marked. */

import type { Hit } from "inkling-search";
import { nameOf } from "inkling-search/files";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../shared/icon.tsx";
import { forgetRead, noteRead } from "../recent.ts";
import { hrefOf, route, splitPage, step, visit } from "../route.ts";
import { downloads, titleOf, VIEWER_TITLE, viewerSearch } from "../state.ts";
import { OWN } from "../storage/own-files.ts";
import { arrive } from "./arrive.ts";
import { CannotShow } from "./cannot-show.tsx";
import { openDocs, versionOf } from "./open-set.ts";
import { Outline } from "./outline.tsx";
import type { DocumentView } from "./view.ts";
import { Zoom } from "./zoom.tsx";

/** One page, with its outline and related pages. */
export function Reader({ page }: { page: string }) {
  const [set, path] = splitPage(page);
  const host = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<{ view?: DocumentView; title?: string; error?: unknown }>({});
  const { view, title, error } = state;
  const [tries, setTries] = useState(1);

  // A page that is on the screen stays there while its host cannot be reached.
  const version = useRef(versionOf(set));
  version.current = versionOf(set) ?? (view ? version.current : undefined);

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const open = async () => {
      const [docs, { openView }] = await Promise.all([openDocs(set), import("./open-view.ts")]);
      forgetRead((other) => splitPage(other)[0] === set && !docs.files.has(splitPage(other)[1]));
      const view = await openView(host.current!, { docs, path, signal });
      signal.throwIfAborted();
      const title = docs.pages.find((other) => other.path === path)?.title ?? view.title ?? nameOf(path);
      document.title = `${title} · ${VIEWER_TITLE}`;
      noteRead(page, title);
      setState({ view, title });
    };
    setState((shown) => ({ ...shown, error: undefined }));
    open().catch((error) => {
      if (signal.aborted) return;
      setState({ error });
      // If the host has another version now, that opens the page again.
      downloads.refresh();
    });
    return () => leaving.abort();
  }, [page, version.current, tries]);

  useLayoutEffect(() => {
    let isCurrent = true;
    let leave = () => {};
    view?.locate(route.peek()).then((target) => {
      if (!isCurrent) return;
      const { shadowRoot, clientWidth } = host.current!;
      leave = arrive(shadowRoot!, { target, left: (view.print?.margin ?? 0) * clientWidth });
    });
    return () => {
      isCurrent = false;
      leave();
    };
  }, [view, visit.value]);

  const pdfWidth = view?.print && (step.value.pdfWidth ?? view.print.legibleWidth);
  return (
    <div
      class={pdfWidth ? "reader zoomed" : "reader"}
      style={pdfWidth ? { "--column": `${pdfWidth}px` } : {}}
    >
      <header class="bar">
        <button type="button" class="quiet" aria-label="Back" onClick={() => history.back()}>
          <Icon name="back" />
        </button>
        <nav aria-label="Breadcrumb">
          <a href={hrefOf({ page: `${set}/` })}>{titleOf(set)}</a>
          {title && <span aria-current="page">{title}</span>}
        </nav>
        {pdfWidth !== undefined && <Zoom pages={host.current!} width={pdfWidth} />}
        {set !== OWN && <CopyLink />}
      </header>
      {view && view.outline.length > 1 && <Outline page={page} entries={view.outline} />}
      <article aria-busy={!view && !error}>
        {!!error && <CannotShow what="page" error={error} onRetry={() => setTries(tries + 1)} />}
        {pdfWidth !== undefined && <h1 class="unseen">{title}</h1>}
        <div ref={host} hidden={!!error} />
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
    <button type="button" class="quiet copy" onClick={copy}>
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
