/** Parsing HTML as browsers do. */
import { type Element, isText, type Text, type Document as Tree } from "domhandler";
import { Parser, Token, Tokenizer, TokenizerMode } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { badInput } from "../../errors.ts";

export const MAX_NESTING = 1000;
/** `<html>` and `<body>`, which every page gets. */
const IMPLIED_DEPTH = 2;

/** Nodes are plain objects. The library's own classes and dictionaries take as long to make as the parsing does. */
const treeAdapter: typeof adapter = {
  ...adapter,
  createElement(name, namespace, attributes) {
    const attribs: Element["attribs"] = {};
    for (const { prefix, name, value } of attributes) attribs[prefix ? `${prefix}:${name}` : name] = value;
    return {
      type: "tag",
      name,
      attribs,
      namespace,
      children: [],
      parent: null,
      prev: null,
      next: null,
    } as unknown as Element;
  },
  insertText(parent, data) {
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += data;
    else
      adapter.appendChild(parent, {
        type: "text",
        data,
        parent: null,
        prev: null,
        next: null,
      } as unknown as Text);
  },
  getAttrList: ({ attribs }) => Object.entries(attribs).map(([name, value]) => ({ name, value })),
  adoptAttributes({ attribs }, attributes) {
    for (const { name, value } of attributes) attribs[name] ??= value;
  },
};

const PLAIN_TEXT = /[^<&\0\r]+/y;
const [SPACE, AMPERSAND, LESS_THAN] = [0x20, 0x26, 0x3c];

/**
 * Takes a text in one step, where the library makes a token of each word and each gap. Once a word has begun, the
 * parser treats the two alike. It keeps no count of lines, and so is only for a tree without places.
 */
class HastyTokenizer extends Tokenizer {
  protected override _stateData(first: number): void {
    super._stateData(first);
    this.takeRest(first);
  }

  protected override _stateRawtext(first: number): void {
    super._stateRawtext(first);
    this.takeRest(first);
  }

  protected override _stateScriptData(first: number): void {
    super._stateScriptData(first);
    this.takeRest(first);
  }

  private takeRest(first: number): void {
    if (first <= SPACE || first === AMPERSAND || first === LESS_THAN) return;
    PLAIN_TEXT.lastIndex = this.preprocessor.pos + 1;
    const rest = PLAIN_TEXT.exec(this.preprocessor.html)?.[0];
    if (!rest) return;
    this._emitChars(rest);
    this.preprocessor.pos += rest.length;
  }
}

class PageParser extends Parser<Htmlparser2TreeAdapterMap> {
  override onStartTag(token: Token.TagToken): void {
    super.onStartTag(token);
    if (this.openElements.stackTop >= MAX_NESTING + IMPLIED_DEPTH)
      throw badInput(`Its elements nest more than ${MAX_NESTING} deep.`);
    // XHTML and MDX write `<a id="x"/>` and `<script src="x"/>`, and mean it.
    if (!token.selfClosing || token.ackSelfClosing) return;
    this.tokenizer.state = TokenizerMode.DATA;
    this.onEndTag({ ...token, type: Token.TokenType.END_TAG, selfClosing: false });
  }
}

/** `withPlaces` gives each node a `startIndex`, and an `endIndex` that is just past it. */
export function parseHtml(html: string, { withPlaces = false } = {}): Tree {
  const parser = new PageParser({ treeAdapter, sourceCodeLocationInfo: withPlaces });
  if (!withPlaces) parser.tokenizer = new HastyTokenizer(parser.options, parser);
  parser.tokenizer.write(html, true);
  return parser.document;
}
