// Tells a file, or whatever else is not HTML, from what may stand in its place.
import type { Clock } from "../../model/clock.js";
import type { Headers } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { fileOf, type TextFile } from "../../parse/files/file.js";
import { formatOf } from "../../parse/files/format.js";
import { isHtml } from "../../parse/http/media-type.js";
import { hasLasted } from "../../policy/change/placeholders.js";
import { isMessageType, type Outcome } from "../../policy/outcome.js";
import { UNREAD } from "../../policy/unread.js";
import { keepsShape, noticeInFile } from "../../policy/walls/file.js";
import { wallInText } from "../../policy/walls/page.js";
import type { PageStore } from "../../store/pages.js";
import type { ComparedPage } from "./page-state.js";

type Answer = Extract<Outcome, { kind: "content" }>;

/** Whether the page is live, and its stored version is a file that was read. */
export function wasReadFile({ claim: { url, previous } }: ComparedPage): boolean {
  return previous?.presence === "live" && previous.fingerprint !== UNREAD && !!formatOf(previous.contentType, url);
}

/** Drops a file's difference if one of the two versions was not read. */
export function asFileDifference(page: ComparedPage): ComparedPage {
  const { claim, outcome, extracted, difference } = page;
  if (outcome.kind !== "content" || !difference || difference.detail?.lines) return page;
  const format = formatOf(outcome.type, claim.url);
  if (format === null) return page;
  // Nothing is known of what one side says: it is over --max-body, or from a release that read no files.
  const wasFile = formatOf(claim.previous?.contentType ?? null, claim.url) !== null;
  const isUnknown = claim.previous?.fingerprint === UNREAD || (wasFile && extracted?.content.fingerprint === UNREAD);
  return isUnknown ? { ...page, difference: null } : page;
}

export function screenOther(
  page: ComparedPage,
  outcome: Answer,
  { pages, clock }: { pages: Pick<PageStore, "page">; clock: Pick<Clock, "now"> },
): ComparedPage | Promise<ComparedPage> {
  const { url, previous } = page.claim;
  const file = outcome.file ? fileOf({ url, headers: outcome.headers, bytes: outcome.file }) : null;
  if (wasReadFile(page)) {
    if (!page.difference) return page;
    return file ? screenEdit(page, outcome, file, pages) : { ...page, standIn: "type" };
  }
  const wasHtml = previous?.presence === "live" && isHtml(previous.contentType);
  const notice = file && noticeInFile(file);
  if (file && notice && notice !== "empty") {
    // What it said before is not known, so it may always have been this. It stays unread until that has lasted.
    const awaySince = page.notes.awaySince ?? clock.now();
    if (previous?.fingerprint === UNREAD && !hasLasted(awaySince, clock.now()))
      return { ...page, extracted: null, awaySince };
    // With nothing to set it against, only the plainest notices count.
    const plain = isMessageType(outcome.type) ? wallInText(file.text) : null;
    if (plain && (wasHtml || previous?.presence !== "live")) return { ...page, standIn: plain.kind };
  }
  return wasHtml && isMessageType(outcome.type) ? { ...page, standIn: "type" } : page;
}

async function screenEdit(
  page: ComparedPage,
  { type }: Answer,
  file: TextFile,
  pages: Pick<PageStore, "page">,
): Promise<ComparedPage> {
  const { url, previous } = page.claim;
  const notice = noticeInFile(file);
  const isOtherFormat = formatOf(previous?.contentType ?? null, url) !== formatOf(type, url);
  if (!notice && !isOtherFormat && !file.isMalformed) return page;
  const content = (await pages.page(url))?.content;
  const before =
    content?.body && fileOf({ url, headers: JSON.parse(content.headers) as Headers, bytes: unpackBody(content.body) });
  // With --store none there is no earlier body to compare with. Even an error then counts as the file once it has
  // lasted.
  if (!before) return { ...page, standIn: notice === null || notice === "error" ? "type" : notice };
  const isAlike = keepsShape(before, file);
  if (notice && !isAlike && noticeInFile(before) !== notice) return { ...page, standIn: notice };
  const isBroken = file.isMalformed && !before.isMalformed;
  return isBroken || (isOtherFormat && !isAlike) ? { ...page, standIn: "type" } : page;
}
