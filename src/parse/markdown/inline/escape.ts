// oxlint-disable no-control-regex
import { BREAK_TAG, CODE, type Draft, ESCAPE, FORMULA, LINK_END, LINK_START, type Place, VERBATIM } from "./draft.js";
import { mayPair, settleEmphasis, sidesOf } from "./emphasis.js";
import { inlineFormula } from "./formulas.js";

const MARKUP: Readonly<Record<string, string>> = {
  "\x01": "*",
  "\x02": "*",
  "\x03": "**",
  "\x04": "**",
  "\x05": "~~",
  "\x06": "~~",
  "\x11": "<em>",
  "\x12": "</em>",
  "\x13": "<strong>",
  "\x14": "</strong>",
  "\x15": "<del>",
  "\x16": "</del>",
  [LINK_START]: "[",
  [BREAK_TAG]: "<br>",
};

/** Markup, and the text that could be taken for it. */
const TOKEN = new RegExp(
  [
    /\x1a?(?:\*+|_+|~+|\$+)|\x0e+|\n+|[\x01-\x1a`]/,
    /\\(?![\dA-Za-z \x80-\uffff])/,
    /<(?=[A-Za-z/!?]|[^\s<>@]{1,256}@)/,
    /&(?=#?\w{1,32};)/,
    /\]\(|!(?=\x18)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
/** What would start a heading, quote, list, fence, task or alert, or be a rule or the line under a heading or a table's header. */
const BLOCK_START =
  /^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*](?: |$)|~~~|\$\$|\[[ xX]\](?: |$)|\[!|=+$|[-|:][-|: ]*$|[*_][*_ ]+$))/gm;
const LINK_OR_BARE_URL = /\x18[^\x19]*|(?::\/\/|www\.)[^\x10\x18 \n]*\x18?/gi;
const PLAIN_URL = /^(?:[^\x01-\x1a\\`<*~$_|\]&]|(?<=[\dA-Za-z])_+(?=[\dA-Za-z])|&(?!#?\w+;))*[\x02\x04\x06.,:!?]*$/;

/** The Markdown of a draft. Text is escaped only where a parser of CommonMark or GFM could take it for markup. */
export function finish({ text: draft, parts }: Draft, place: Place): string {
  let text = spaced(draft, place);
  if (/[\x01-\x06]/.test(text)) text = settleEmphasis(text);
  if (/:\/\/|www\./i.test(text)) text = text.replace(LINK_OR_BARE_URL, unlinked);
  const has = (piece: string): boolean => text.includes(piece) || parts.some((part) => part.includes(piece));
  if (place === "paragraph") {
    text = text.replace(BLOCK_START, `$&${ESCAPE}`);
    if (text.includes("[") && has("]:")) text = text.replace(/^\[/gm, `${ESCAPE}[`);
  } else if (place === "heading") text = text.replace(/(?<=^| )#+$/, `${ESCAPE}$&`);

  let next = 0;
  let pairs: Record<string, boolean> | undefined;
  let hasLinks: boolean | undefined;
  let mayHaveTags: boolean | undefined;
  const markdown = text.replace(TOKEN, (token: string, at: number): string => {
    const first = token[0] ?? "";
    switch (first) {
      case CODE: {
        const code = token.length === 1 ? parts[next] : parts.slice(next, next + token.length).join("");
        next += token.length;
        return codeSpan(code ?? "", place, (hasLinks ??= text.includes(LINK_START)));
      }
      case LINK_END:
        return `](${parts[next++]})`;
      case VERBATIM:
        return parts[next++] ?? "";
      case FORMULA:
        mayHaveTags ??= has(">") || /[\n\x11-\x16]/.test(text) || place === "cell";
        return inlineFormula(parts[next++] ?? "", mayHaveTags, place === "cell");
      case ESCAPE:
        return token.length === 1 ? "\\" : token.slice(1).replace(/./g, "\\$&");
      case "\n":
        return token.length === 1 ? "  \n" : "\n\n";
      case "]":
        return "]\\(";
      case "*":
      case "_":
      case "~":
      case "$": {
        const isActive = sidesOf(text, at, at + token.length).includes(true);
        return isActive && ((pairs ??= {})[first] ??= mayPair(text, first)) ? token.replace(/./g, "\\$&") : token;
      }
      default:
        return MARKUP[first] ?? `\\${first}`;
    }
  });
  return place === "cell" ? markdown.replaceAll("|", "\\|") : markdown;
}

function spaced(draft: string, place: Place): string {
  const text = draft.trim();
  if (!text.includes("\n")) return text.replace(/ {2,}/g, " ");
  const lines = text.split("\n").map((line) => line.trim());
  if (place === "cell") return lines.filter(Boolean).join(BREAK_TAG).replace(/ {2,}/g, " ");
  return lines.join(place === "heading" ? " " : "\n").replace(/ {2,}/g, " ");
}

/** GFM makes a link of a bare URL up to the next space, and would take in any markup or backslash on the way. */
function unlinked(word: string): string {
  if (word[0] === LINK_START || (word.length < 2000 && PLAIN_URL.test(word))) return word;
  return word.replace(/:\/\/|(?<=www)\./gi, `${ESCAPE}$&`);
}

function codeSpan(code: string, place: Place, mayBeLabel: boolean): string {
  // Parsers disagree on `\|` in a cell's code, and `]:` makes a definition of a line that starts with a link.
  if ((place === "cell" && code.includes("\\|")) || (mayBeLabel && code.includes("]:")))
    return `<code>${code.replace(/[\\`*_~$<&[\]:.]/g, "\\$&")}</code>`;
  if (!code.includes("`")) return `\`${code}\``;
  const fence = "`".repeat(longestBackticks(code) + 1);
  return `${fence} ${code} ${fence}`;
}

export function longestBackticks(code: string): number {
  let longest = 0;
  for (const [run] of code.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
