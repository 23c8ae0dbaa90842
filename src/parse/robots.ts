import { isUtf8 } from "node:buffer";
import { groupBy } from "../model/group-by.js";
import { LIMITS } from "../model/limits.js";
import { detach } from "./detach.js";
import { comparable, parsePattern, type Pattern } from "./pattern.js";
import { decodeTextFile, evidentEncoding } from "./text-file.js";
import { SECOND } from "./units.js";
import { escapeHeaderBytes, withoutRoute } from "./url.js";

/** What one robots.txt asks of one crawler. */
export interface Robots {
  /** Takes a path and query. Null if allowed, else the rule that forbids it, such as `Disallow: /shut`. */
  blockedBy: (target: string) => string | null;
  /** 0 if the site asks for none. */
  crawlDelayMs: number;
  /** As written, so possibly relative. */
  sitemaps: string[];
}

type Field = "agent" | "allow" | "disallow" | "delay" | "sitemap";

interface Line {
  field: Field;
  /** One character per byte. */
  value: string;
}

interface Rule {
  pattern: Pattern;
  /** Null for an Allow. */
  refusal: string | null;
  rank: number;
}

/** Each field's name and the misspellings that sites make of it, without hyphens or spaces. */
const FIELDS: [Field, RegExp][] = [
  ["disallow", /^d[ei](?:s+a?|as+)l+[oa]w(?:ed|s)?$/],
  ["allow", /^al+ow(?:ed|s)?$/],
  ["agent", /^use[rg]?agents?$/],
  ["delay", /^crawl(?:er)?delay$/],
  ["sitemap", /^sitemaps?$/],
];
const RECORD = /^(?:[ \t]|\xc2?\xa0)*((?:user |crawl |site )?[a-z_-]+)(?:[ \t]*:|[ \t])(.*)/i;
const TOKEN = /^[\w.-]+/;

/** The name by which robots.txt addresses a crawler that sends this User-Agent, in lower case. */
export function productToken(userAgent: string): string {
  const text = userAgent.trim().toLowerCase();
  const first = TOKEN.exec(text)?.[0] ?? "";
  if (first !== "mozilla") return first;
  // Crawlers that pose as a browser put their own name after "compatible;" or among the browser's products.
  const words = text.replace(/\+?https?:\/\/[^\s;)]*|[^\s;(]*@[^\s;)]*/g, "");
  const named = /compatible[;,] *(?!msie\b)([\w.-]+)/.exec(words)?.[1];
  if (named) return named;
  const products = words.replace(/\([^)]*\)/g, " ").split(/[\s;]+/);
  const browserPart =
    /^(?:mozilla|applewebkit|gecko|like|(?:headless)?chrom\w+|safari|firefox|version|mobile|edg|opr)$/;
  const own = products.map((product) => TOKEN.exec(product)?.[0]).find((name) => name && !browserPart.test(name));
  return own ?? /[\w.-]*(?:bot|crawler|spider)\b/.exec(words)?.[0] ?? first;
}

/** Reads robots.txt (RFC 9309) for the crawler with this product token. Bytes that hold no rules allow everything. */
export function parseRobots(bytes: Uint8Array, token: string): Robots {
  const lines = readLines(bytes);
  const group = groupOf(lines, token.toLowerCase()) ?? groupOf(lines, "*");
  const sitemaps = lines.filter((line) => line.field === "sitemap").map((line) => decode(line.value));
  return {
    blockedBy: indexRules(group?.rules.flatMap(toRules) ?? []),
    crawlDelayMs: group?.delayMs ?? 0,
    sitemaps: [...new Set(sitemaps)].filter(Boolean),
  };
}

function readLines(bytes: Uint8Array): Line[] {
  const kept = bytes.subarray(0, LIMITS.robotsBytes);
  const isUtf16 = evidentEncoding(kept)?.startsWith("utf-16");
  let text = (isUtf16 ? Buffer.from(decodeTextFile(kept)) : Buffer.from(kept)).toString("latin1");
  // Editors damage byte order marks, and double them.
  text = text.replace(/^(?:\xef(?:\xbb\xbf?)?)+/, "");
  // A line that the limit may have cut would be a different rule from the one that the site wrote.
  if (kept.length === LIMITS.robotsBytes) {
    text = text.slice(0, Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r"), 0));
  }
  const isHtml = text.trimStart().startsWith("<");
  if (isHtml) text = text.replace(/<\/?(?:br|p|pre|div|body|html)\b[^<>]*>/gi, "\n").replaceAll("&amp;", "&");

  const lines: Line[] = [];
  for (const line of text.split(/[\r\n]+/)) {
    const content = line.split("#", 1)[0] ?? "";
    const [, written = "", value = ""] = RECORD.exec(content) ?? [];
    const name = written.toLowerCase().replace(/[ _-]/g, "");
    const field = FIELDS.find(([, spellings]) => spellings.test(name))?.[0];
    if (field) lines.push({ field, value: detach(value) });
    else if (!isHtml && /^https?$/.test(name) && /sitemap/i.test(value))
      lines.push({ field: "sitemap", value: detach(content) });
  }
  return lines;
}

/** All the groups that name the agent, merged; null if none does. */
function groupOf(lines: Line[], agent: string): { rules: Line[]; delayMs: number } | null {
  const rules: Line[] = [];
  let delayMs = 0;
  let found = false;
  let applies = false;
  let awaitsDelay = false;
  let inRules = false;
  for (const line of lines) {
    if (line.field === "agent") {
      if (inRules) applies = awaitsDelay = inRules = false;
      if (agentsIn(line.value).includes(agent)) found = applies = awaitsDelay = true;
    } else if (line.field === "allow" || line.field === "disallow") {
      inRules = true;
      if (applies) rules.push(line);
    } else if (line.field === "delay" && awaitsDelay) {
      // Crawl-delay ends no group (RFC 9309, 2.2.4), yet sites list agents with a delay each: ours is the next one.
      const asked = parseDelay(line.value);
      delayMs = Math.max(delayMs, asked ?? 0);
      awaitsDelay = asked === null;
    }
  }
  return found ? { rules, delayMs } : null;
}

function agentsIn(value: string): (string | undefined)[] {
  const text = decode(value).toLowerCase();
  if (text.startsWith("mozilla/")) return [productToken(text.slice(0, 512))];
  return text.split(",").map((name) => /^(?:\*(?!\S)|[\w.-]+)/.exec(name.trim())?.[0]);
}

function parseDelay(value: string): number | null {
  const seconds = /^(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?!\d)/.exec(decode(value))?.[0];
  return seconds ? Math.round(Number(seconds.replace(",", ".")) * SECOND) : null;
}

function decode(value: string): string {
  return (/[\x80-\xff]/.test(value) ? decodeTextFile(Buffer.from(value, "latin1")) : value).trim();
}

function toRules({ field, value }: Line): Rule[] {
  const path = decode(value);
  if (!path) return [];
  const spellings = [path];
  // A site in a legacy encoding may have those same bytes in its URLs, or the letters in UTF-8.
  if (!isUtf8(Buffer.from(value, "latin1"))) spellings.push(escapeHeaderBytes(value.trim()));
  const refusal = field === "allow" ? null : `Disallow: ${path}`;
  // The longer rule wins, and Allow wins a tie.
  return spellings
    .map(parsePattern)
    .map((pattern) => ({ pattern, refusal, rank: 2 * pattern.length + Number(!refusal) }));
}

/** Files rules under their literal start, so that a URL is tried against only those that could match it. */
function indexRules(rules: Rule[]): Robots["blockedBy"] {
  const bestFirst = rules.toSorted((a, b) => b.rank - a.rank);
  const byPrefix = groupBy(bestFirst, ({ pattern }) => pattern.prefix);
  const lengths = [...new Set([...byPrefix.keys()].map((prefix) => prefix.length))].sort((a, b) => a - b);
  return (target) => {
    if (lengths.length === 0 || target === "/robots.txt") return null;
    const text = comparable(withoutRoute(target) || "/");
    let best: Rule | undefined;
    for (const length of lengths) {
      if (length > text.length) break;
      for (const rule of byPrefix.get(text.slice(0, length)) ?? []) {
        if (best && rule.rank <= best.rank) break;
        if (rule.pattern.matches(text)) best = rule;
      }
    }
    return best?.refusal ?? null;
  };
}
