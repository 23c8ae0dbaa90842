// What users of other scrapers type where CSS is wanted, and the CSS that says the same.

interface Translation {
  /** What it is, to follow "is". */
  name: string;
  /** Null if CSS has no simple way to say it. */
  css: string | null;
  attribute: string | null;
}

const SCRAPY_ENDING = /::(?:text|attr\(\s*["']?([\w:.-]+)["']?\s*\))\s*$/i;
const XPATH =
  /^(?:xpath\s*[:=]|\(*\.{0,2}\/|[\w*-]+\/|(?:string|count|normalize-space|id)\(|(?:descendant|following)[\w-]*::)|\[@/i;
const XPATH_STEP = /(\/\/?)(following-sibling::)?([\w-]+|\*)((?:\[[^\]]*\])*)/gy;
const QUOTED = String.raw`\s*("[^"]*"|'[^']*')\s*`;
const PREDICATES: readonly [RegExp, (...parts: string[]) => string][] = [
  [/^(\d+)$/, (place) => `:nth-of-type(${place})`],
  [/^last\(\)$/, () => ":last-of-type"],
  [/^@([\w-]+)$/, (name) => `[${name}]`],
  [/^@id\s*=\s*["']([a-z][\w-]*)["']$/i, (id) => `#${id}`],
  [/^@class\s*=\s*["']([a-z][\w-]*)["']$/i, (name) => `.${name}`],
  [new RegExp(String.raw`^@([\w-]+)\s*=${QUOTED}$`), (name, value) => `[${name}=${value}]`],
  [new RegExp(String.raw`^contains\(\s*@([\w-]+)\s*,${QUOTED}\)$`), (name, value) => `[${name}*=${value}]`],
  [new RegExp(String.raw`^starts-with\(\s*@([\w-]+)\s*,${QUOTED}\)$`), (name, value) => `[${name}^=${value}]`],
  [new RegExp(String.raw`^contains\(\s*(?:text\(\)|\.)\s*,${QUOTED}\)$`), (text) => `:contains(${text})`],
];

/** Null unless it is XPath, or has Scrapy's `::text` or `::attr()`. */
export function translated(text: string): Translation | null {
  const bare = text.replace(/"[^"]*"|'[^']*'/g, '""');
  const scrapy = SCRAPY_ENDING.exec(text);
  if (scrapy) {
    const [ending, attribute = null] = scrapy;
    return { name: `Scrapy's ${ending.trim()}`, css: text.slice(0, scrapy.index).trim() || ":scope", attribute };
  }
  if (/::(?:text|attr)\b/i.test(bare)) return { name: "Scrapy's ::text or ::attr()", css: null, attribute: null };
  if (!XPATH.test(bare)) return null;
  const path = text.replace(/^xpath\s*[:=]\s*/i, "").replace(/^\.(?=\/)/, "");
  const [, steps = "", attribute = null] = /^(.*?)(?:\/\/?text\(\)|\/@([\w:.-]+))?$/s.exec(path.trim()) ?? [];
  return { name: "XPath", css: cssOfSteps(steps.startsWith("/") ? steps : `//${steps}`), attribute };
}

function cssOfSteps(path: string): string | null {
  let [css, read] = ["", 0];
  for (const [step, slashes, sibling, name = "", brackets = ""] of path.matchAll(XPATH_STEP)) {
    const conditions = Array.from(brackets.matchAll(/\[([^\]]*)\]/g), ([, inner = ""]) => inner.split(" and ")).flat();
    const isNext = sibling !== undefined && conditions.join() === "1";
    const tests = isNext ? [] : conditions.map(cssOfPredicate);
    if (tests.includes(null)) return null;
    if (css !== "") css += isNext ? " + " : sibling ? " ~ " : slashes === "/" ? " > " : " ";
    css += name === "*" ? tests.join("").replaceAll("-of-type", "-child") || "*" : name + tests.join("");
    read += step.length;
  }
  return read === path.length && css !== "" ? css : null;
}

function cssOfPredicate(predicate: string): string | null {
  for (const [pattern, write] of PREDICATES) {
    const match = pattern.exec(predicate.trim());
    if (match) return write(...match.slice(1));
  }
  return null;
}
