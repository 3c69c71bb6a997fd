import type { Definition, Section } from "../document.ts";
import { type Line, TERM_LEVEL } from "./lines.ts";
import { MAX_HEADING_LENGTH } from "./text.ts";

/** A line, with what the whole site tells of it. */
export interface ReadLine extends Line {
  definitions?: Omit<Definition, "at">[];
}

/** Joins lines into sections: one for each heading, and for each definition that can be linked to. */
export function sectionsOf(lines: readonly ReadLine[]): Section[] {
  const sections: Section[] = [];
  let trail: { level: number; heading: string; anchor: string }[] = [];
  let section: Section = { headings: [], anchor: "", text: "" };
  /** Whether the open section has a heading that no kept section shows yet. */
  let fresh = false;

  const turnTo = (next: typeof trail, keepsEmpty: boolean) => {
    if (section.text || section.unseenText || section.definitions || (fresh && keepsEmpty))
      sections.push(section);
    trail = next;
    const anchor = trail.findLast((step) => step.anchor)?.anchor ?? "";
    section = { headings: trail.map((step) => step.heading), anchor, text: "" };
    fresh = false;
  };

  for (const line of lines) {
    const { text, level = 0, depth = 0, anchor = "" } = line;
    // What follows a list of definitions belongs to the enclosing section again.
    if ((trail.at(-1)?.level ?? 0) > TERM_LEVEL + depth)
      turnTo(
        trail.filter((step) => step.level <= TERM_LEVEL + depth),
        true,
      );
    // Terms in a row share the definition that follows them.
    const isSynonym = level > TERM_LEVEL && fresh && trail.at(-1)!.level === level;
    const isHeading = level > 0 && !isSynonym;
    if (isHeading) {
      const step = { level, heading: text.slice(0, MAX_HEADING_LENGTH), anchor };
      turnTo([...trail.filter((outer) => outer.level < level), step], level <= (trail.at(-1)?.level ?? 0));
    }
    fresh = level > 0;
    append(section, line, isHeading);
  }
  turnTo([], true);
  return sections;
}

function append(
  section: Section,
  { text, weighted, pictures, definitions }: ReadLine,
  isHeading: boolean,
): void {
  const start = section.text ? section.text.length + 1 : 0;
  if (text && (!isHeading || text.length > MAX_HEADING_LENGTH)) section.text += start ? `\n${text}` : text;
  for (const stretch of weighted ?? []) {
    section.weighted ??= [];
    section.weighted.push({ ...stretch, start: start + stretch.start, end: start + stretch.end });
  }
  for (const definition of definitions ?? []) {
    section.definitions ??= [];
    section.definitions.push({ ...definition, at: isHeading ? "heading" : start });
  }
  for (const { alt } of pictures ?? [])
    if (alt) section.unseenText = section.unseenText ? `${section.unseenText}\n${alt}` : alt;
}
