/// <reference path="./footnotes.d.ts" />
/** markdown-it, set up so that an inline token knows where in its paragraph it starts. */
import markdownIt, { type StateInline, type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { MAX_NESTING } from "../html/parse.ts";
import { LITERAL_BRACKET } from "./prose-tags.ts";

export type PlacedToken = Token & { start?: number };

export const parser = markdownIt({ html: true, linkify: true, maxNesting: MAX_NESTING })
  .use(footnotes)
  // Each of these joins or moves tokens. A footnote stays where it is written, and is shown even if nothing cites it.
  .disable(["fragments_join", "text_join", "footnote_inline", "footnote_tail"]);
parser.core.ruler.disable("linkify");

class PlacingState extends parser.inline.State {
  ruleStart = 0;
  pendingStart = 0;

  override pushPending(): PlacedToken {
    return Object.assign(super.pushPending(), { start: this.pendingStart });
  }

  override push(...details: Parameters<StateInline["push"]>): PlacedToken {
    return Object.assign(super.push(...details), { start: this.ruleStart });
  }
}
parser.inline.State = PlacingState;
parser.inline.ruler.before("text", "place", (state, isLookingAhead) => {
  const placing = state as PlacingState;
  if (isLookingAhead) return false;
  placing.ruleStart = state.pos;
  if (!state.pending) placing.pendingStart = state.pos;
  return false;
});

const { normalizeLink } = parser;
parser.normalizeLink = (url) => normalizeLink.call(parser, url.replaceAll(LITERAL_BRACKET, "<"));
parser.normalizeLinkText = (url) => url;

const { escapeHtml } = parser.utils;
const { rules } = parser.renderer;
const labelAt = (tokens: Token[], at: number) => escapeHtml(String(tokens[at]!.meta!.label));
rules.text_special = rules.text!;
rules.footnote_ref = (tokens, at) =>
  `<sup><a href="#fn-${labelAt(tokens, at)}" role="doc-noteref">${labelAt(tokens, at)}</a></sup>`;
rules.footnote_reference_open = (tokens, at) =>
  `<div class="footnote" id="fn-${labelAt(tokens, at)}"><sup role="doc-backlink">${labelAt(tokens, at)}</sup>`;
rules.footnote_reference_close = () => "</div>\n";
