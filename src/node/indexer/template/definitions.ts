/** Where names are defined: at an id that spells one, or at a place that links with that text lead to. */
import { TERM_LEVEL } from "../../../core/documents/html/lines.ts";
import { stepsOfName } from "../../../core/keyword/names.ts";
import { groupBy } from "../../../core/util/maps.ts";
import type { Citation, Citations } from "./citations.ts";
import { type Draft, type DraftLine, lettersOf } from "./draft.ts";
import {
  CODE_NAME,
  citedIn,
  isSlugOf,
  MAYBE_CODE_NAME,
  type Mention,
  mentionsIn,
  spelledBy,
} from "./spelling.ts";
import { subjectsOf } from "./subjects.ts";

/** A name stands near the start of the line that defines it, and nearer in one that is no heading. */
const LABEL_LENGTH = 200;
const LEAD_LENGTH = 40;
/** Room for `val `, `type ` or `const `. */
const KEYWORD_LENGTH = 10;
/** As in "Class: Emitter". */
const KIND = /^\p{Lu}\p{Ll}+: $/u;

interface Candidate extends Pick<Mention, "written" | "name"> {
  page: Draft;
  line: DraftLine;
  id: string;
  links: number;
  /** Whether it is surely code, whatever other lines of its kind are. */
  isCode: boolean;
  /** Whether its id may be only a heading's own, as a tutorial's is. */
  isSlug: boolean;
  /** Whether its line is a heading that only mentions it: "Overuse of count()". */
  isProse: boolean;
}

/** Gives lines their `definitions`, and pages the one that they are as a whole. */
export function findDefinitions(pages: readonly Draft[], citations: ReadonlyMap<string, Citations>): void {
  const labelled = pages.flatMap((page) =>
    page.lines.flatMap((line, at) => {
      if (!(line.ids || line.anchor) || line.omitted) return [];
      // A decorator stands on a line of its own, above the name.
      const label = /^@\S+$/.test(line.text) && !line.level ? (page.lines[at + 1]?.text ?? "") : line.text;
      return {
        kind: line.kind,
        candidates: candidatesOf(page, line, label.slice(0, LABEL_LENGTH), citations.get(page.id)!),
      };
    }),
  );
  // Where most lines of a kind are signatures, so are the others: a field named `size`, among methods.
  const found = [...groupBy(labelled, ({ kind }) => kind).values()].flatMap((alike) => {
    const signatures = alike.filter(({ candidates }) =>
      candidates.some(({ isCode, written }) => isCode || MAYBE_CODE_NAME.test(written)),
    );
    const areSignatures = alike.length >= 3 && 2 * signatures.length > alike.length;
    return alike.flatMap(({ candidates }) => candidates.filter(({ isCode }) => isCode || areSignatures));
  });
  const byPage = groupBy(withoutMentions(found), ({ page }) => page);
  const subjects = subjectsOf(pages, citations, (page) => byPage.has(page));
  for (const page of pages) define(page, byPage.get(page) ?? [], subjects.get(page), citations.get(page.id)!);
}

/** A heading that mentions a name gives way to an id that was made for it. */
function withoutMentions(candidates: readonly Candidate[]): Candidate[] {
  const byName = groupBy(candidates, ({ name }) => name);
  const kept = [...byName.values()].flatMap((rivals) => {
    const made = rivals.filter(({ isSlug }) => !isSlug);
    const pages = new Set(made.map(({ page }) => page));
    const [isCited, isStated] = [made.some(({ links }) => links > 0), rivals.some(({ isProse }) => !isProse)];
    return rivals.filter(
      ({ isSlug, isProse, page, links }) =>
        !isSlug || !(pages.has(page) || (isCited && links === 0) || (isProse && isStated)),
    );
  });
  const isKept = new Set(kept);
  return candidates.filter((candidate) => isKept.has(candidate));
}

function define(
  page: Draft,
  candidates: readonly Candidate[],
  named: string[] | undefined,
  cited: Citations,
): void {
  // A module's own anchor stands at the top of its page.
  const top = candidates.find(({ line, links, isSlug }) => line === page.headline && links > 0 && !isSlug);
  const subject = top ? stepsOfName(top.written) : named;
  const anchor = top?.id ?? "";
  if (subject) page.definition = { name: subject, anchor, links: cited.get(anchor)?.count ?? 0 };
  const owners = new Set([
    ...(subject ?? []),
    ...candidates.flatMap(({ id, name }) => (id.startsWith(`${name}.`) ? [] : name)),
  ]);
  // In `method.zip` the first step is a kind of thing, and no qualifier.
  const isKind = (step: string) => !!subject && page.title !== subject.at(-1) && !owners.has(step);
  for (const { line, written, id, links } of candidates) {
    if (line === page.headline) continue;
    line.definitions ??= [];
    line.definitions.push({ name: qualified(written, id, subject, isKind), anchor: id, links });
  }
}

/** The names that a line's ids define. Of several ids for one name, the fullest that other pages use is taken. */
function candidatesOf(page: Draft, line: DraftLine, label: string, cited: Citations): Candidate[] {
  const mentions = mentionsIn(label);
  const linksTo = (id: string) => cited.get(id)?.count ?? 0;
  // A block of code may have an id for each of its lines.
  const own = line.code === "block" ? line.ids?.slice(0, 1).filter((id) => !/\d$/.test(id)) : line.ids;
  const ids = [...new Set([own ?? [], line.anchor || []].flat())];
  const byName = new Map<string, Candidate>();
  for (const id of ids.sort(
    (a, b) => Math.sign(linksTo(b)) - Math.sign(linksTo(a)) || (linksTo(a) && b.length - a.length),
  )) {
    const isSlug = isSlugOf(id, label) && !id.includes("(");
    const mention = isSlug ? inHeading(mentions, line) : mentionAt(id, line, mentions, cited.get(id));
    if (!mention || byName.has(mention.name)) continue;
    const { written, name, before, after } = mention;
    const isAlone = !lettersOf(before + after);
    const isCode =
      CODE_NAME.test(written) ||
      /^(\(| \(\))/.test(after) ||
      id.includes("(") ||
      (!!line.code && (isAlone || !!line.level || (!isSlug && before.length <= KEYWORD_LENGTH))) ||
      (!isSlug && (id.endsWith(`.${name}`) || (MAYBE_CODE_NAME.test(written) && id.endsWith(written))));
    const isProse =
      !!line.level &&
      line.level <= TERM_LEVEL &&
      /\p{L}/u.test(before) &&
      !/[.(]/.test(id) &&
      id !== name &&
      !KIND.test(before);
    const candidate = {
      page,
      line,
      written,
      name,
      id,
      links: linksTo(id),
      isCode,
      isSlug: isSlug || isProse,
      isProse,
    };
    if (isProse && !line.code && !after.startsWith("(")) continue;
    if (isCode || name.length > 1) byName.set(name, candidate);
  }
  // An option's spellings share its line: `-o, --output`.
  const option = [...byName.values()].find(({ written }) => written.startsWith("-"));
  if (option && (line.level ?? 0) > TERM_LEVEL) {
    const command = commandIn(option);
    return mentions
      .filter(({ written }) => written.startsWith("-"))
      .map(({ name }) => ({
        ...option,
        name,
        written: command ? `${command}.${name}` : name,
        id: line.anchor!,
      }));
  }
  return [...byName.values()];
}

/** An option's id may name its command, after its kind: `option-commit-amend`. */
function commandIn({ id, name }: Candidate): string | undefined {
  return /^\w+-(?:.*-)?(\w+)-+$/.exec(id.slice(0, -name.replace(/^-+/, "").length))?.[1];
}

/** Such an id says nothing of the heading's words, unless the heading is a name or a call. */
function inHeading(mentions: readonly Mention[], { code }: DraftLine): Mention | undefined {
  const [first, second] = mentions;
  if (code && mentions.length === 2 && KIND.test(second!.before)) return second;
  if (
    mentions.length === 1 ||
    (first && CODE_NAME.test(first.written) && /^(\s?[(:=<[]|,\s)/.test(first.after))
  )
    return first;
  return mentions.slice(0, 2).find(({ after }) => after.startsWith("("));
}

function mentionAt(
  id: string,
  line: DraftLine,
  mentions: readonly Mention[],
  citation: Citation | undefined,
): Mention | undefined {
  // The line itself need not name a module that its id and the links to it agree on.
  const inLinks = [...(citation?.names ?? [])].filter(
    (name) => name.includes(".") && id.endsWith(`-${name}`),
  );
  const near = mentions.filter(({ before }) => line.level || before.length < LEAD_LENGTH);
  return mentionsIn(inLinks[0] ?? "")[0] ?? spelledBy(id, mentions) ?? citedIn(citation, near);
}

/** By what the id or the line says, or else as a member of the page's subject. */
function qualified(
  written: string,
  id: string,
  subject: string[] | undefined,
  isKind: (step: string) => boolean,
): string[] {
  const steps = stepsOfName(written);
  const inId = id
    .replace(/\(.*/s, "")
    .replace(/^[^.]*-(?=[^.]*\.)/, "")
    .split(/\.|::/);
  if (inId.length > steps.length && inId.at(-1) === steps.at(-1) && (inId.length > 2 || !isKind(inId[0]!)))
    return inId;
  return steps.length > 1 || !subject ? steps : [...subject, ...steps];
}
