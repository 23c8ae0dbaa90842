// The errors and notices that are sent as text, JSON or XML with the status of a success.
import type { TextFile } from "../../parse/files/file.js";
import { compactJson, type Json } from "../../parse/files/json.js";
import { xmlTokens } from "../../parse/files/xml.js";
import { type StandIn, wallInText } from "./page.js";
import { headlinesOf, WORDING } from "./wording.js";

/** A longer file is about its subject, whatever it says. */
const MOST_BYTES = 2048;
const ERROR_KEY = /^(?:errors?|err|fault|exception|error_?(?:code|message|description))$/i;
/** The keys that a service uses to say how a request went. */
const STATUS_KEY =
  /^(?:err|fault|exception|error|message|msg|detail|reason|description|title|type|status|code|success|ok|path|instance|time|retry|request|trace|doc|data$|meta$|jsonrpc$|id$)/i;
const NO_ERROR = /^(?:null|false|0|""|\[\]|\{\})$/;
const FAILED = /^(?:"?[45]\d\d"?|"(?:error|fail(?:ed|ure)?)")$/i;
const REFUSAL =
  /rate.?limit|quota|too many requests|try again later|unauthori[sz]ed|not authenticated|authentication (?:is )?required|(?:invalid|expired|missing) (?:api.?key|token)|(?:token|session) (?:has )?expired|unavailable/i;

/** What a file is by its look, if that is not a file's. */
export function noticeInFile(file: TextFile): StandIn | null {
  if (file.response.bytes.length > MOST_BYTES) return null;
  if (file.text === "") return "empty";
  const json = file.json();
  if (json !== undefined) return typeof json === "string" ? noticeInLines([json]) : noticeInJson(json);
  if (file.format !== "xml") return noticeInLines(file.text.split("\n").map((line) => line.replace(/^#+ /, "")));
  if (/^(?:\w+:)?(?:errors?|error_?response|fault|exception)$/i.test(rootOf(file) ?? "")) return "error";
  return noticeInLines([...xmlTokens(file.text)].flatMap(({ kind, text }) => (kind === "text" ? text : [])));
}

function noticeInJson(json: Json): StandIn | null {
  if (!(json instanceof Map) || ![...json.keys()].every((key) => STATUS_KEY.test(key))) return null;
  const said = noticeInLines([...json.values()].filter((value) => typeof value === "string"));
  const hasFailed = [...json].some(([key, value]) => {
    const written = compactJson(value);
    if (ERROR_KEY.test(key)) return !NO_ERROR.test(written);
    return /^(?:success|ok)$/i.test(key) ? written === "false" : /^(?:status|code)/i.test(key) && FAILED.test(written);
  });
  return said ?? (hasFailed ? "error" : null);
}

function noticeInLines(all: readonly string[]): StandIn | null {
  const lines = all.map((line) => line.trim()).filter(Boolean);
  const headlines = headlinesOf(null, lines);
  const says = (wording: RegExp): boolean => headlines.some((line) => wording.test(line));
  const known = wallInText(lines.join("\n"))?.kind;
  if (known) return known;
  if (says(WORDING.notFound)) return "not-found";
  if (says(WORDING.denied) || says(WORDING.challenge)) return "error";
  // These words may stand anywhere in a line, so they may as well be a new text, and are only waited out.
  return lines.length <= 3 && (says(REFUSAL) || says(/maintenance/)) ? "maintenance" : null;
}

/** Whether `file` is still the sort of thing that `before` was, as a status file is that now reports an error. */
export function keepsShape(before: TextFile, file: TextFile): boolean {
  const [was, is] = [before.json(), file.json()];
  if (was instanceof Map && is instanceof Map)
    return 2 * [...was.keys()].filter((key) => is.has(key)).length > was.size;
  if (was !== undefined || is !== undefined) return Array.isArray(was) && Array.isArray(is);
  if (before.format === "xml" || file.format === "xml") return rootOf(before) === rootOf(file);
  const lines = new Set(before.text.split("\n"));
  return file.text.split("\n").some((line) => /[\p{L}\p{N}]/u.test(line) && lines.has(line));
}

function rootOf({ text }: TextFile): string | undefined {
  for (const token of xmlTokens(text)) if (token.kind !== "text") return token.name;
  return undefined;
}
