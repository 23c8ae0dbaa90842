// oxlint-disable no-control-regex
import { longestBackticks } from "../fences.js";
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
  [BREAK_TAG]: "<br>",
};

/** Markup, and the text that could be taken for it. Each match is one character. */
const SPECIAL =
  /[\x01-\x1a*_~$`]|\\(?![\dA-Za-z \x80-\uffff])|<(?=[A-Za-z/!?]|[^\s<>@]{1,256}@)|&(?=#?\w{1,32};)|\](?=\()|!(?=\x18)/g;
/** Most drafts have none of these: emphasis, a line break, two spaces, a bare URL, or a sign at the start. */
const UNUSUAL = /^[^A-Za-z\x0e\x18]|[\x01-\x06\n#]| {2}|:\/\/|[Ww]{3}\./;
/** What would start a heading, quote, list, fence, task or alert, or be a rule or the line under a heading or a table's header. */
const BLOCK_START =
  /^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*](?: |$)|~~~|\$\$|\[[ xX]\](?: |$)|\[!|-[- ]+$|[*_][*_ ]+$)|(?<=[^\n]\n)(?==+$|[|: ]*-[-|: ]*$))/gm;
const LINK_OR_BARE_URL = /\x18[^\x19]*|(?::\/\/|www\.)[^\x10\x18 \n]*\x18?/gi;
const PLAIN_URL = /^(?:[^\x01-\x1a\\`<*~$_|\]&]|(?<=[\dA-Za-z])_+(?=[\dA-Za-z])|&(?!#?\w+;))*[\x02\x04\x06.,:!?]*$/;

/** The Markdown of a draft. Text is escaped only where a parser of CommonMark or GFM could take it for markup. */
export function finish({ text: draft, parts }: Draft, place: Place): string {
  const trimmed = draft.trim();
  const text = UNUSUAL.test(trimmed) ? prepared(trimmed, parts, place) : trimmed;
  let markdown = "";
  let done = 0;
  let next = 0;
  let isInLink = false;
  let pairs: Record<string, boolean> | undefined;
  let mayHaveTags: boolean | undefined;
  for (SPECIAL.lastIndex = 0; SPECIAL.test(text); SPECIAL.lastIndex = done) {
    const at = SPECIAL.lastIndex - 1;
    const character = text.charAt(at);
    markdown += text.slice(done, at);
    done = at + 1;
    switch (character) {
      case LINK_START:
        markdown += "[";
        isInLink = true;
        break;
      case LINK_END:
        markdown += `](${parts[next++]})`;
        isInLink = false;
        break;
      case CODE: {
        let code = parts[next++] ?? "";
        for (; text[done] === CODE; done++) code += parts[next++];
        markdown += codeSpan(code, place, isInLink);
        break;
      }
      case VERBATIM:
        markdown += parts[next++];
        break;
      case FORMULA:
        mayHaveTags ??= has(text, parts, ">") || /[\x10-\x16]/.test(text) || place === "cell";
        markdown += inlineFormula(parts[next++] ?? "", mayHaveTags, place === "cell");
        break;
      case ESCAPE:
        done = "*_~$".includes(text.charAt(done)) ? endOfRun(text, done) : done + 1;
        markdown += withBackslashes(text.slice(at + 1, done));
        break;
      case "\n":
        done = endOfRun(text, at);
        markdown += done === at + 1 ? "  \n" : "\n\n";
        break;
      case "]":
        markdown += "]\\";
        break;
      case "*":
      case "_":
      case "~":
      case "$": {
        done = endOfRun(text, at);
        const isMarkup =
          sidesOf(text, at, done).includes(true) && ((pairs ??= {})[character] ??= mayPair(text, character));
        markdown += isMarkup ? withBackslashes(text.slice(at, done)) : text.slice(at, done);
        break;
      }
      default:
        markdown += MARKUP[character] ?? `\\${character}`;
    }
  }
  markdown += text.slice(done);
  return place === "cell" && markdown.includes("|") ? markdown.replaceAll("|", "\\|") : markdown;
}

/** A draft with its spaces and emphasis settled, and ESCAPE wherever a whole word or line calls for it. */
function prepared(draft: string, parts: readonly string[], place: Place): string {
  let text = spaced(draft, place);
  if (/[\x01-\x06]/.test(text)) text = settleEmphasis(text);
  if (/:\/\/|www\./i.test(text)) text = text.replace(LINK_OR_BARE_URL, unlinked);
  if (place === "heading") return text.replace(/(?<=^| )#+$/, `${ESCAPE}$&`);
  if (place === "cell" || !/^[^A-Za-z\x01-\x19]/m.test(text)) return text;
  text = text.replace(BLOCK_START, `$&${ESCAPE}`);
  return has(text, parts, "]:") ? text.replace(/^\[/gm, `${ESCAPE}[`) : text;
}

function has(text: string, parts: readonly string[], piece: string): boolean {
  return text.includes(piece) || parts.some((part) => part.includes(piece));
}

function endOfRun(text: string, start: number): number {
  let end = start + 1;
  while (text[end] === text[start]) end++;
  return end;
}

function withBackslashes(run: string): string {
  return `\\${run.charAt(0)}`.repeat(run.length);
}

function spaced(text: string, place: Place): string {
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

function codeSpan(code: string, place: Place, isInLink: boolean): string {
  // Parsers disagree on `\|` in a cell's code, and `]:` makes a definition of a line that starts with a link.
  if ((place === "cell" && code.includes("\\|")) || (isInLink && code.includes("]:")))
    return `<code>${code.replace(/[\\`*_~$<&[\]:.]/g, "\\$&")}</code>`;
  if (!code.includes("`")) return `\`${code}\``;
  const fence = "`".repeat(longestBackticks(code) + 1);
  return `${fence} ${code} ${fence}`;
}
