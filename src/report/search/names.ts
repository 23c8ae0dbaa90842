import { forSearch, termsIn } from "../../parse/content/search-terms.js";
import type { TextSection } from "../../parse/markdown/markdown.js";
import type { IndexedName } from "../../store/indexes/search-index.js";

/** How sure it is that a section is what someone who types a name is after. */
export const WEIGHTS = {
  /** The page's own heading. */
  subject: 6,
  /** A defined term that is its own anchor. */
  addressed: 5,
  /** Any other defined term. */
  term: 4,
  /** A subheading. */
  heading: 3,
  /** The end of a qualified name, such as `path.join` of `os.path.join`. */
  ending: 2,
  /** A line that is a signature, as in a table of functions. */
  signature: 1,
};

const LONGEST_NAME = 100;
const NUMBER = /^(?:(?:chapter|section|part|appendix) )?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\.\s+/i;
/** A name, its arguments, and nothing but the type of its result. */
const SIGNATURE = /^([\w.$:]{2,80}) ?\([^\n]{0,300}?\) ?(?:→|->|=>| returns )/gm;

/** The names under which a page's sections are to be found first. */
export function namesOf(sections: readonly TextSection[]): IndexedName[] {
  const subject = sections.findIndex(({ title }) => title !== "");
  const names = new Map<string, IndexedName>();
  for (const [section, part] of sections.entries()) {
    const own = part.isDefinition ? termNames(part) : headingNames(part, section === subject);
    const signatures = Array.from(part.text.matchAll(SIGNATURE), ([, name = ""]): Named => [name, WEIGHTS.signature]);
    for (const [written, weight] of [...own, ...signatures]) {
      const name = forSearch(written).trim();
      if (name.length > LONGEST_NAME || (names.get(name)?.weight ?? 0) >= weight) continue;
      const terms = Array.from(termsIn(name), ({ term }) => term).join(" ");
      if (terms !== "") names.set(name, { name, terms, weight, section });
    }
  }
  return [...names.values()];
}

type Named = [name: string, weight: number];

/** `28.2.3. pg_stat_activity`, `os.path — Common pathname manipulations` and `fs.readFile(path, options)`. */
function headingNames({ title, anchor }: TextSection, isSubject: boolean): Named[] {
  const whole = title.replace(NUMBER, "");
  const weight = isSubject ? WEIGHTS.subject : WEIGHTS.heading;
  const [lead = ""] = whole.split(/ (?:[—–]|--?) |: |\(/, 1);
  const endings = whole[lead.length] === "(" && !lead.includes(" ") ? endingsOf(lead) : [];
  // Sphinx marks the section that documents a module in this way, whatever its heading.
  const module = /^module-([\w.]+)$/.exec(anchor ?? "")?.[1] ?? "";
  return [[whole, weight], [lead, weight], [module, WEIGHTS.subject], ...endings];
}

/** `wal_level (enum)`, `duck-typing`, `int PyList_Check(PyObject *p)`, or `classmethod today()` at `#datetime.date.today`. */
function termNames({ title, anchor, text }: TextSection): Named[] {
  const id = anchor ?? "";
  if (title.split(/[\s*&@(),:]+/).some((word) => word !== "" && (id === word || id.endsWith(`.${word}`)))) {
    // A lone letter names the language, as in `c.PyList_Check`.
    const full = id.replace(/^[a-z]\./, "");
    return [[full, WEIGHTS.addressed], ...endingsOf(full)];
  }
  const [lead = ""] = title.split(/\(| = /, 1);
  const isCall = title[lead.length] === "(" && !lead.endsWith(" ");
  const names = isCall
    ? lead.split(/[\s*&]+/).slice(-1)
    : [title, ...lead.split(", ").flatMap((each) => [each, optionIn(each)])];
  // The entries of a book's index are terms too, but have made-up ids and no sentence under them.
  const isExplained = /[\p{Ll})][.!?](?:\s|$)|。/u.test(text);
  const letters = lettersOf(id);
  return names.filter((name) => isExplained || letters.endsWith(lettersOf(name))).map((name) => [name, WEIGHTS.term]);
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** `--output` of `--output=FILE`. */
function optionIn(term: string): string {
  return /^--?\w[\w-]*/.exec(term)?.[0] ?? "";
}

function endingsOf(name: string): Named[] {
  const parts = name.length > LONGEST_NAME ? [] : name.split(".");
  return parts.slice(1).map((_, n) => [parts.slice(n + 1).join("."), WEIGHTS.ending]);
}
