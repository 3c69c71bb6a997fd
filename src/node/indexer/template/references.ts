/** How the lines of a site's pages refer to other pages: by links, and by quoting them. */
import { countOf, getOrAdd } from "../../../core/util/maps.ts";
import { openingOf } from "./copies.ts";
import { type Draft, type DraftLine, type DraftLink, keptLines } from "./draft.ts";
import { PROSE_LENGTH } from "./frame.ts";

/** The most letters that a pager or an index sets beside its links: "Next:", a date, a term. */
export const MAX_LABEL_LETTERS = 24;

export class References {
  private readonly byId: Map<string, Draft>;
  private readonly labels = new Map<DraftLine, string>();
  /** On how many pages each label stands. */
  private readonly labelCounts: Map<string, number>;
  private readonly defined = new Map<Draft, Set<string>>();
  private readonly texts = new Map<Draft, string>();
  private readonly openings = new Map<Draft, Set<string>>();

  constructor(pages: readonly Draft[]) {
    this.byId = new Map(pages.map((page) => [page.id, page]));
    const labels = pages.flatMap((page) => {
      const own = new Set<string>();
      for (const line of keptLines(page)) {
        const label = line.links && this.readLabel(line);
        if (label === undefined) continue;
        this.labels.set(line, label);
        own.add(label);
      }
      return [...own];
    });
    this.labelCounts = countOf(labels);
  }

  /** The letters that a line has beside its links to pages, if it has such links and is short without them. */
  labelOf(line: DraftLine): string | undefined {
    return this.labels.get(line);
  }

  /** Whether it is nothing but links to pages, and perhaps a label that many pages have. */
  isLinks(line: DraftLine): boolean {
    const label = this.labels.get(line);
    if (label === undefined || line.code === "block" || label.length > MAX_LABEL_LETTERS) return false;
    const least = line.links!.length > 1 ? 3 : Math.max(3, this.byId.size / 5);
    return label === "" || (!line.code && this.labelCounts.get(label)! >= least);
  }

  targetOf({ path }: DraftLink): Draft | undefined {
    return this.byId.get(path!);
  }

  /** The pages that a line leads to, other than its own. */
  othersIn({ links = [] }: DraftLine, page: Draft): Draft[] {
    return links.flatMap((link) => (link.path === page.id ? [] : (this.targetOf(link) ?? [])));
  }

  /** Whether a link is to a page by its title, or to a definition. */
  namesTarget(link: DraftLink): boolean {
    const target = this.targetOf(link);
    if (!target) return false;
    const anchorsOf = () =>
      new Set(target.lines.flatMap(({ definitions = [] }) => definitions.map(({ anchor }) => anchor)));
    return link.text === target.title || getOrAdd(this.defined, target, anchorsOf).has(link.anchor!);
  }

  /** Whether a line starts as one of another page does. */
  quotes({ text }: DraftLine, source: Draft): boolean {
    const openingsOf = () =>
      new Set(
        [source.title, source.hints.description ?? "", ...source.lines.map((line) => line.text)].map(
          openingOf,
        ),
      );
    return !!text && !source.dropped && getOrAdd(this.openings, source, openingsOf).has(openingOf(text));
  }

  /** Whether a short line says nothing that these pages do not, beside its links: it has their words, or is a date. */
  echoes(line: DraftLine, sources: readonly Draft[]): boolean {
    const text = (line.links ?? []).reduce(
      (rest, link) => (this.targetOf(link) ? rest.replace(link.text, " ") : rest),
      line.text,
    );
    const textOf = (source: Draft) =>
      getOrAdd(this.texts, source, () =>
        source.lines
          .map((each) => each.text)
          .join("\n")
          .toLowerCase(),
      );
    const words = text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
    const unknown = words.filter((word) => !sources.some((source) => textOf(source).includes(word)));
    return unknown.length <= Number(/\b(19|20)\d\d\b|\b\d\d?,? \p{Lu}\p{Ll}{2}\b/u.test(text));
  }

  /** Whether it starts as that page's description or first paragraph does. */
  isTeaser({ text }: DraftLine, source: Draft): boolean {
    if (text.length < PROSE_LENGTH / 2 || source.dropped) return false;
    const lead = source.lines.find(
      (line) => !line.omitted && !line.level && line.text.length >= PROSE_LENGTH / 2,
    );
    return [source.hints.description, lead?.text].some((each) => each && openingOf(each) === openingOf(text));
  }

  private readLabel({ text, links }: DraftLine): string | undefined {
    let [label, from, isLinking] = ["", 0, false];
    for (const link of links!) {
      const at = this.targetOf(link) ? text.indexOf(link.text, from) : -1;
      if (at < 0) continue;
      label += text.slice(from, at);
      [from, isLinking] = [at + link.text.length, true];
    }
    label += text.slice(from);
    return isLinking && label.length < 4 * (PROSE_LENGTH + links!.length)
      ? label.replace(/\P{L}+/gu, "")
      : undefined;
  }
}
