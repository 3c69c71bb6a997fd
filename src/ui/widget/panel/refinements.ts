import type { Facets, Filter, Hit, Results, SearchOptions, Site, Sort } from "inkling-search";
import { type Scalar, valuesOf } from "inkling-search/internal";
import { element, fill, listIn } from "../../shared/dom.ts";
import type { Translator } from "../labels/translator.ts";
import { type Choice, Menu } from "./menu.ts";

const ALL = "all";
const FILTER = "filter.";
/** The commonest of a key. Drawing a blog's thousand tags at each keystroke would stall typing. */
const MAX_VALUES = 50;

/** Whether a parameter of an address is one of these choices. */
export function isChoice(name: string): boolean {
  return ["language", "version", "sort"].includes(name) || name.startsWith(FILTER);
}

/** The visitor's choice of language, version, filters and order. A site that offers none shows none. */
export class Refinements {
  readonly element = element("div", { part: "refinements" });
  /** Named as they are in a results page's address. What is not here has its default. */
  choices = new URLSearchParams();
  private readonly menus = new Map<string, Menu>();
  /** The language and the version of the last answer, where the site has several. */
  private searched: Record<string, string | false> = {};

  constructor(
    private readonly host: Element,
    private readonly translator: Translator,
    private readonly onChange: () => void,
  ) {}

  /** With what follows from the page being read, which another page could not tell. */
  get inEffect(): URLSearchParams {
    const all = new URLSearchParams(this.choices);
    for (const [name, value] of Object.entries(this.searched))
      if (value && !all.has(name)) all.set(name, value);
    return all;
  }

  restore(parameters: URLSearchParams): void {
    this.choices = new URLSearchParams([...parameters].filter(([name]) => isChoice(name)));
  }

  /** The owner's options, with the visitor's choices beneath the owner's filter. */
  optionsFor(site: Site, owners: SearchOptions = {}): SearchOptions {
    const keys = this.filterKeys(site, owners);
    const version = this.versionOf(site);
    const chosen = keys.map((key) => [key, this.choices.getAll(FILTER + key)] as const);
    const filter: Filter = {
      ...Object.fromEntries(chosen.filter(([, values]) => values.length > 0)),
      ...(version !== ALL && { version }),
      ...owners.filter,
    };
    const language = this.oneOf("language", [ALL, ...site.languages]);
    const sort = this.oneOf("sort", this.sortsOf(site));
    return {
      sections: Number(this.host.getAttribute("sections")) || undefined,
      ...owners,
      filter: Object.keys(filter).length > 0 ? filter : undefined,
      facets: keys.length > 0 ? keys : undefined,
      ...(language && { languages: language === ALL ? ALL : [language] }),
      ...(sort && { sort: sortNamed(sort) }),
    };
  }

  /** Whether some of the site was left out. `searched` is the languages of the results. */
  isNarrowed(site: Site, searched: readonly string[] = site.languages): boolean {
    const hasFilter = [...this.choices.keys()].some((name) => name.startsWith(FILTER));
    return hasFilter || this.versionOf(site) !== ALL || searched.length < site.languages.length;
  }

  /** What tells a hit from its like in other versions and languages, if those were searched too. */
  scopeOf(site: Site, { languages = [] }: Results, hit: Hit): string {
    const versions = valuesOf(hit.metadata, "version");
    const version = this.versionOf(site) === ALL && versions.length < site.versions.length && versions[0];
    return [version, languages.length > 1 && this.translator.languageName(hit.language)]
      .filter(Boolean)
      .join(" · ");
  }

  widen(site: Site): void {
    for (const name of [...this.choices.keys()]) if (name !== "sort") this.choices.delete(name);
    if (site.languages.length > 1) this.choices.set("language", ALL);
    if (site.versions.length > 1) this.choices.set("version", ALL);
  }

  /** Every menu is there from the first answer, so that later ones do not move the rows. */
  show(site: Site, facets: Facets = {}, searched: readonly string[] = site.languages): void {
    const { translator } = this;
    const all: [string, string] = [ALL, translator.label("all")];
    const language = site.languages.length > 1 && (searched.length > 1 ? ALL : searched[0]!);
    const version = site.versions.length > 1 && this.versionOf(site);
    this.searched = { language, version };
    const menus = [
      language !== false &&
        this.oneChoice("language", language, [
          all,
          ...site.languages.map((tag): [string, string] => [tag, translator.languageName(tag)]),
        ]),
      version !== false &&
        this.oneChoice("version", version, [
          all,
          ...site.versions.map((name): [string, string] => [name, name]),
        ]),
      ...Object.entries(facets).map(([key, counts]) => this.anyChoices(key, counts)),
      this.sortsOf(site).length > 0 &&
        this.oneChoice("sort", this.oneOf("sort", this.sortsOf(site)) ?? "", [
          ["", translator.label("relevance")],
          ...this.sortsOf(site).map((name): [string, string] => {
            const { by, order } = sortNamed(name);
            return [name, translator.label(order, { key: translator.key(by) })];
          }),
        ]),
    ].filter((menu) => menu !== false);
    // Putting them in again would take the focus from them.
    const { children } = this.element;
    if (children.length === menus.length && menus.every((menu, at) => menu.element === children[at])) return;
    fill(this.element, ...menus.map((menu) => menu.element));
    for (const menu of menus) menu.openIfInColumn();
  }

  /** The menus stay, so that a choice can be undone. */
  dropCounts(): void {
    for (const menu of this.menus.values()) menu.dropCounts();
  }

  hide(): void {
    fill(this.element);
  }

  /** Closes the menus, but for one that holds these nodes. */
  fold(path: readonly EventTarget[]): void {
    for (const menu of this.menus.values()) if (!path.includes(menu.element)) menu.fold();
  }

  private oneChoice(name: "language" | "version" | "sort", chosen: string, all: [string, string][]): Menu {
    const choices = all.map(([value, label]) => ({ value, label, isChosen: value === chosen }));
    return this.menu(name, this.translator.label(name), "radio", choices);
  }

  private anyChoices(key: string, counts: { value: Scalar; count: number }[]): Menu {
    const chosen = this.choices.getAll(FILTER + key);
    const listed = counts.filter(({ value }, at) => at < MAX_VALUES || chosen.includes(String(value)));
    const unmatched = chosen.filter((value) => !listed.some((each) => String(each.value) === value));
    const choices = [...listed, ...unmatched.map((value) => ({ value, count: 0 }))].map(
      ({ value, count }) => ({
        value: String(value),
        label: this.translator.value(value),
        count: this.translator.number(count),
        isChosen: chosen.includes(String(value)),
      }),
    );
    return this.menu(FILTER + key, this.translator.key(key), "checkbox", choices);
  }

  private menu(name: string, title: string, type: "checkbox" | "radio", choices: Choice[]): Menu {
    const onChange = (values: string[]) => {
      this.choices.delete(name);
      for (const value of values.filter(Boolean)) this.choices.append(name, value);
      this.onChange();
    };
    const menu = this.menus.get(name) ?? new Menu(name, title, type, onChange);
    this.menus.set(name, menu);
    menu.show(choices);
    return menu;
  }

  /** An address may name what the site no longer has. */
  private oneOf(name: string, known: readonly string[]): string | undefined {
    return known.find((value) => value === this.choices.get(name));
  }

  private versionOf(site: Site): string {
    if (site.versions.length < 2) return ALL;
    return this.oneOf("version", [ALL, ...site.versions]) ?? site.reading.version ?? ALL;
  }

  private filterKeys(site: Site, { filter = {} }: SearchOptions): string[] {
    const isVersions = (key: string) => key === "version" && site.versions.length > 0;
    return this.offered("filters", site.filters).filter((key) => !isVersions(key) && !(key in filter));
  }

  private sortsOf(site: Site): string[] {
    return this.offered("sorts", site.sorts).flatMap((key) => [`-${key}`, key]);
  }

  private offered(attribute: string, keys: readonly string[]): string[] {
    return (listIn(this.host, attribute) ?? keys).filter((key) => keys.includes(key));
  }
}

function sortNamed(name: string): Required<Sort> {
  return { by: name.replace(/^-/, ""), order: name.startsWith("-") ? "descending" : "ascending" };
}
