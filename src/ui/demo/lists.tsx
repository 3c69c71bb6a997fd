import type { Hit } from "inkling-search";
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Marked } from "../shared/marked.tsx";
import { HOLDS, letterOf } from "./legend.tsx";
import { type ListName, SHOWN_HITS, type Trace } from "./trace.ts";

const COLUMNS: { name: ListName; title: string; about: string }[] = [
  { name: "keyword", title: "Keyword", about: "Pages that hold the words" },
  { name: "meaning", title: "Meaning", about: "Pages whose vectors lie near" },
  { name: "fused", title: "Fused", about: "Both lists, as one order" },
  { name: "reranked", title: "Reranked", about: "After a model reads them" },
];
/** How many of the answer's pages get a colour. demo.css has as many. */
const COLOURS = 4;

/** The four lists side by side, with a line for each page from one to the next. */
export function Lists({ trace, whyEmpty }: { trace?: Trace; whyEmpty(name: ListName): string }) {
  const [followed, follow] = useState<string>();
  const lists = trace?.lists ?? {};
  const leaders = (lists.reranked ?? lists.fused ?? []).slice(0, COLOURS).map(({ id }) => id);
  const classOf = (id: string) =>
    [
      leaders.includes(id) ? `leader colour-${leaders.indexOf(id)}` : "",
      id === followed ? "followed" : "",
    ].join(" ");

  return (
    <section
      class={followed ? "lists following" : "lists"}
      aria-label="The four lists"
      aria-busy={!!trace && !trace.isDone}
      data-stage={trace?.latest?.stage}
    >
      {COLUMNS.map(({ name, title, about }, at) => (
        <Fragment key={name}>
          {at > 0 && (
            <Lines from={lists[COLUMNS[at - 1]!.name]} to={lists[name]} leaders={leaders} classOf={classOf} />
          )}
          <div class="column">
            <h2>{title}</h2>
            <p class="faint">{about}</p>
            <ol aria-label={title}>
              {lists[name]?.map((hit) => (
                <li
                  key={hit.id}
                  class={classOf(hit.id)}
                  data-id={hit.id}
                  onPointerEnter={() => follow(hit.id)}
                  onPointerLeave={() => follow(undefined)}
                  onFocusIn={() => follow(hit.id)}
                  onFocusOut={() => follow(undefined)}
                >
                  <Row hit={hit} />
                </li>
              ))}
            </ol>
            {trace && !lists[name]?.length && <p class="empty faint">{whyEmpty(name)}</p>}
          </div>
        </Fragment>
      ))}
    </section>
  );
}

function Row({ hit }: { hit: Hit }) {
  const { lists = {}, held, boost } = hit.explanation ?? {};
  return (
    <>
      <span class="row-head">
        <Title hit={hit} />
        <span class="ranks">
          {held && (
            <abbr class="held" title={`Held on top: ${HOLDS[held].reason}`}>
              {HOLDS[held].mark}
            </abbr>
          )}
          {Object.entries(lists).map(([list, { rank, weight }]) => (
            <abbr key={list} title={`Number ${rank} in the ${list} list, which weighs ${weight.toFixed(2)}`}>
              {letterOf(list)}
              {rank}
            </abbr>
          ))}
          {boost && <span>×{boost}</span>}
        </span>
      </span>
      <span class="excerpt">
        <Marked {...hit} />
      </span>
    </>
  );
}

/** The visitor's own files have no address. */
export function Title({ hit: { url, title, sections } }: { hit: Hit }) {
  // npm titles each page with its own version.
  const text = title.replace(/ @[\d.]+$/, "");
  return url ? <a href={sections[0]!.url}>{text}</a> : <b>{text}</b>;
}

interface LinesProps {
  from?: Hit[];
  to?: Hit[];
  leaders: string[];
  classOf(id: string): string;
}

/** One unit of height is one row. A leader that is further down in one of the lists runs off the bottom. */
function Lines({ from, to, leaders, classOf }: LinesProps) {
  const rankIn = (hits: Hit[], id: string) => hits.findIndex((hit) => hit.id === id);
  const ids = from && to ? [...new Set([...from, ...to].map(({ id }) => id))] : [];
  return (
    <svg class="lines" viewBox={`0 0 1 ${SHOWN_HITS}`} preserveAspectRatio="none" aria-hidden="true">
      {ids.map((id) => {
        const ranks = [rankIn(from!, id), rankIn(to!, id)];
        const isCut = ranks.includes(-1);
        const goesOn = (ranks[0]! < 0 ? from! : to!).length === SHOWN_HITS;
        if (isCut && !(goesOn && leaders.includes(id))) return null;
        const [start, end] = ranks.map((rank) => (rank < 0 ? SHOWN_HITS : rank) + 0.5);
        return (
          <path
            key={id}
            data-id={id}
            class={`${classOf(id)} ${isCut ? "cut" : ""}`}
            d={`M0 ${start}C.5 ${start} .5 ${end} 1 ${end}`}
          />
        );
      })}
    </svg>
  );
}
