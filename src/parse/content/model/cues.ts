// Words whose meaning is known beforehand, in groups. A thousand pages are too few to learn each of them, so the model
// learns only what each group means on each kind of page.
const IN_NAMES = [
  "comment comments disqus respond replies discussion",
  "related recommended recommendations recommendation recs similar upsell upsells crosssell popular trending recent latest recently outbrain taboola more",
  "share sharing social follow newsletter subscribe subscription signup cta promo ad ads advert advertisement sponsor sponsored",
  "modal popup drawer dialog overlay flyout offcanvas tooltip popover toast lightbox minicart",
  "sidebar aside rail widget",
  "nav navigation menu toc pagination pager toolbar",
  "header masthead topbar announcement",
  "footer copyright legal disclaimer terms",
  "filter filters facet facets sort refinement swatch swatches variant variants option options",
  "review reviews rating ratings testimonial testimonials yotpo okendo jdgm",
  "author byline bio meta date timestamp profile signature avatar user",
  "caption credit credits figcaption",
  "carousel slider swiper slick splide slide gallery",
  "description desc details specs spec specifications features overview summary excerpt",
  "entry prose rte richtext wysiwyg markdown editorial story",
  "post message answer cooked postbody",
  "card tile teaser result results listing products",
  "faq faqs accordion tab tabs tabpanel",
  "price pricing",
  "title name heading headline",
  "form search login contact cart shipping delivery",
];

const OVER_TEASERS =
  /\b(?:related|similar|recommend\w*|also (?:like|bought|viewed|read)|you (?:may|might)|more (?:from|like|in|stories|articles)|read (?:next|more)|keep reading|popular|trending|recent\w*|latest|complete the|bought together|pairs? (?:well|with))\b/i;
const IN_HEADINGS = [
  /\b(?:comments?|repl(?:y|ies)|responses?|thoughts on|kommentare?|commentaires?|comentarios?)\b/i,
  OVER_TEASERS,
  /\b(?:newsletter|subscribe|sign up|follow us|share|stay (?:in|up|connected)|get in touch|contact us|ready to|about the author)\b/i,
  /\b(?:reviews?|testimonials?|ratings?|(?:customers|clients) (?:say|are saying))\b/i,
  /\b(?:faqs?|frequently|questions)\b|\?$/i,
  /\b(?:description|details|spec\w*|features|overview|ingredients|materials?|dimensions|about this)\b/i,
  /\b(?:contents|on this page|references|sources|footnotes|categories|tags|archives?)\b/i,
  /\b(?:shipping|returns?|delivery|warranty|terms|privacy|size (?:guide|chart))\b/i,
];

export const NAME_CUES = IN_NAMES.length;
export const HEADING_CUES = IN_HEADINGS.length;

const BITS = new Map(IN_NAMES.flatMap((group, bit) => group.split(" ").map((word) => [word, 1 << bit] as const)));

/** A bit for each group that one of the names is in. */
export function cuesInNames(names: readonly string[]): number {
  let bits = 0;
  for (const name of names) bits |= BITS.get(name) ?? 0;
  return bits;
}

export function cuesInHeading(text: string): number {
  return text.length > 80 ? 0 : IN_HEADINGS.reduce((bits, cue, bit) => bits | (Number(cue.test(text)) << bit), 0);
}

export function headsTeasers(text: string): boolean {
  return text.length <= 80 && OVER_TEASERS.test(text);
}

export function bitsOf(bits: number, count: number): number[] {
  const all: number[] = [];
  for (let bit = 0; bit < count; bit++) all.push((bits >> bit) & 1);
  return all;
}

export const PRICE = /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|(?:eur|usd|gbp|chf|kr|zł|euros?|dollars?|pounds?)(?!\p{L}))/iu;
export const DATE = /\b(?:19|20)\d\d\b|\d:\d\d|\bago\b/;
