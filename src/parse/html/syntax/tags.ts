/** What the HTML standard's parsing and rendering sections say about each element. */
export interface Tag {
  /** In lower case. */
  readonly name: string;
  /** A small index. The six headings share one, since the end tag of any closes any other. */
  readonly id: number;
  readonly flags: number;
}

export const VOID = 1 << 0;
/** Stops the search for an inline element to close. */
export const SPECIAL = 1 << 1;
/** Stops the search for any element to close. */
export const SCOPE = 1 << 2;
export const CLOSES_P = 1 << 3;
/** Its start tag closes something other than a paragraph. */
export const CLOSES_OTHER = 1 << 4;
export const FORMATTING = 1 << 5;
export const TABLE_PART = 1 << 6;
/** Its start tag ends SVG or MathML content. */
export const LEAVES_FOREIGN = 1 << 7;
/** Holds text and no markup. */
export const RAW = 1 << 8;
/** `html`, `head` and `body`, which every page has whether or not it has their tags. */
export const SKELETON = 1 << 9;
export const BLOCK = 1 << 10;
export const UNSEEN = 1 << 11;
export const PREFORMATTED = 1 << 12;
/** Drawn as a box of its own within a line, so its words do not run into their neighbours. */
export const BOXED = 1 << 13;
/** Carries a link or a fact about the page. */
export const INFORMS = 1 << 14;
/** A container with no meaning of its own, which a site may name through `id` or `class`. */
export const GENERIC = 1 << 15;
export const LANDMARK = 1 << 16;
/** A header or footer inside it belongs to it and not to the site. */
export const SECTIONING = 1 << 17;
/** A form, or a field of one that says what the form is for. */
export const FORM_PART = 1 << 18;

const HEADINGS = "h1 h2 h3 h4 h5 h6";
const FLOW = `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form
  ${HEADINGS} header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp`;
const TABLE_PARTS = "caption col colgroup tbody td tfoot th thead tr";
const RAW_TEXT = "iframe noembed noframes plaintext script style textarea title xmp";
const SCOPES = "applet caption marquee object table td template th";

const GROUPS: readonly (readonly [flags: number, names: string])[] = [
  [VOID, "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr"],
  [SPECIAL, `${FLOW} ${TABLE_PARTS} ${RAW_TEXT} ${SCOPES} button noscript select`],
  [SCOPE, SCOPES],
  [CLOSES_P, FLOW],
  [CLOSES_OTHER, `a button dd dt ${HEADINGS} li nobr optgroup option rb rp rt table`],
  [FORMATTING, "a b big code em font i nobr s small strike strong tt u"],
  [TABLE_PART, TABLE_PARTS],
  [
    LEAVES_FOREIGN,
    `b big blockquote body br center code dd div dl dt em embed ${HEADINGS} head hr i img li listing menu meta nobr ol p
    pre ruby s small span strike strong sub sup table tt u ul var`,
  ],
  [RAW, RAW_TEXT],
  [SKELETON, "html head body"],
  [BLOCK, `${FLOW} ${TABLE_PARTS} br legend optgroup option textarea`],
  [UNSEEN, "audio datalist iframe noembed noframes rp script style template title video"],
  [PREFORMATTED, "listing plaintext pre textarea xmp"],
  [BOXED, "button input marquee select text"],
  [INFORMS, "a area base frame html iframe img link meta script"],
  [GENERIC, "div dl menu ol p section table td ul"],
  [LANDMARK, "aside footer header main nav"],
  [SECTIONING, "article blockquote figure section"],
  [FORM_PART, "form input textarea"],
  [0, "abbr annotation annotation-xml desc foreignobject label math metadata mi mn mo ms mtext path svg time"],
];

function listTags(): Map<string, Tag> {
  const tags = new Map<string, Tag>();
  for (const [flags, names] of GROUPS) {
    for (const name of names.split(/\s+/)) {
      const earlier = tags.get(name);
      const id = (/^h\d$/.test(name) ? tags.get("h1") : earlier)?.id ?? tags.size;
      tags.set(name, { name: internalize(name), id, flags: flags | (earlier?.flags ?? 0) });
    }
  }
  return tags;
}

/** V8 keeps one copy of each property name, which lets it compare a tag's name with a literal by address. */
function internalize(name: string): string {
  return Object.keys({ [name]: true })[0] ?? name;
}

export const TAGS: ReadonlyMap<string, Tag> = listTags();

export function tagNamed(name: string): Tag {
  const tag = TAGS.get(name);
  if (tag === undefined) throw new Error(`<${name}> is not in the table of tags`);
  return tag;
}
