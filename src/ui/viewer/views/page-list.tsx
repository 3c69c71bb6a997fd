import { groupBy, plural } from "inkling-search/internal";
import { useEffect, useState } from "preact/hooks";
import { CannotShow } from "../reader/cannot-show.tsx";
import { type Docs, openDocs, versionOf } from "../reader/open-set.ts";
import { hrefOf } from "../route.ts";
import { titleOf } from "../state.ts";

const byTitle = new Intl.Collator(undefined, { numeric: true });

/** Every page of a set, by folder. */
export function PageList({ set }: { set: string }) {
  const [{ pages, error }, setState] = useState<{ pages?: Docs["pages"]; error?: unknown }>({});
  const open = () => void openDocs(set).then(setState, (error) => setState({ error }));
  useEffect(open, [set, versionOf(set)]);

  const sorted = pages?.toSorted((a, b) => byTitle.compare(a.title, b.title)) ?? [];
  const folders = groupBy(sorted, ({ path }) => path.replace(/\/?[^/]*$/, ""));
  return (
    <div class="sheet">
      <header>
        <h1>{titleOf(set)}</h1>
        {pages && <p class="faint">{plural(pages.length, "page")}</p>}
      </header>
      {!!error && <CannotShow what="set" error={error} onRetry={open} />}
      {[...folders.keys()].sort().map((folder) => (
        <section key={folder}>
          {folder && <h2 class="label">{folder}</h2>}
          <ul class="page-list">
            {folders.get(folder)!.map(({ path, title }) => (
              <li key={path}>
                <a href={hrefOf({ page: `${set}/${path}` })}>{title}</a>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
