import { groupBy, messageOf, plural } from "inkling-search/internal";
import { useEffect, useState } from "preact/hooks";
import { Alert } from "../../shared/alert.tsx";
import { type Docs, openDocs, versionOf } from "../reader/open-set.ts";
import { hrefOf } from "../route.ts";
import { titleOf } from "../state.ts";

const byTitle = new Intl.Collator(undefined, { numeric: true });

/** Every page of a set, by folder. */
export function PageList({ set }: { set: string }) {
  const [{ pages, problem }, setState] = useState<{ pages?: Docs["pages"]; problem?: string }>({});
  useEffect(() => {
    openDocs(set).then(setState, (error) => setState({ problem: messageOf(error) }));
  }, [set, versionOf(set)]);

  const sorted = pages?.toSorted((a, b) => byTitle.compare(a.title, b.title)) ?? [];
  const folders = groupBy(sorted, ({ path }) => path.replace(/\/?[^/]*$/, ""));
  return (
    <div class="sheet">
      <header>
        <h1>{titleOf(set)}</h1>
        {pages && <p class="faint">{plural(pages.length, "page")}</p>}
      </header>
      <Alert kind="notice" text={problem && `This set cannot be shown. ${problem}`} />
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
