import type { Excerpt } from "inkling-search";

/** An excerpt as text, with the query's words marked. */
export function Marked({ excerpt, marks }: Excerpt) {
  return (
    <>
      {marks.flatMap(([start, end], at) => [
        excerpt.slice(marks[at - 1]?.[1] ?? 0, start),
        <mark key={start}>{excerpt.slice(start, end)}</mark>,
      ])}
      {excerpt.slice(marks.at(-1)?.[1] ?? 0)}
    </>
  );
}
