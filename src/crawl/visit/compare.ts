import type { Clock } from "../../model/clock.js";
import type { Previous } from "../../model/work.js";
import { unpackBody } from "../../parse/body.js";
import { isRedesigned } from "../../parse/content/design.js";
import type { PageContent } from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { splitUrl } from "../../parse/url.js";
import { afterStillVisit, type Learned, type Side, sift } from "../../policy/change/delta.js";
import { compareFile, fileNotesOf } from "../../policy/change/file-marks.js";
import { ignoresLine } from "../../policy/change/ignored-text.js";
import { isDrastic, likenessOf } from "../../policy/change/likeness.js";
import { aroundOf, saysTheSame } from "../../policy/change/margin-edits.js";
import { type PageNotes, readPageNotes } from "../../policy/change/notes.js";
import { noiseIn } from "../../policy/change/set-aside.js";
import { type Edit, editOf, editsOf, noticesOf } from "../../policy/change/sitewide/edits.js";
import { renderingOf } from "../../policy/extraction-rules.js";
import { isPermanent, PDF, validatorsOf } from "../../policy/outcome.js";
import { UNREAD } from "../../policy/unread.js";
import type { StoredVersion } from "../../store/pages.js";
import type { ComparedPage, Difference, ReadPage } from "./page-state.js";
import type { Quarantine } from "./quarantine.js";
import { readAsFormerly, type RereadParts, storedPageContent, unmatchedIn } from "./reread.js";

export interface CompareParts extends RereadParts {
  clock: Pick<Clock, "now">;
  quarantine: Pick<Quarantine<unknown>, "knowsPlaceholders">;
}

interface Comparison {
  difference: Difference | null;
  learned?: Learned;
  notices?: Edit[];
}

const SAME: Comparison = { difference: null };
const OWN = { likeness: null, drastic: false, edits: [], isOwn: true, example: "" } satisfies Difference;

/** Finds how a page differs from what is stored of it. */
export async function comparePage(page: ReadPage, parts: CompareParts): Promise<ComparedPage> {
  const { claim, outcome, extracted, extraction } = page;
  const { url, previous } = claim;
  const notes = readPageNotes(previous?.notes);
  const compared = (difference: Difference | null, notices: Edit[] = []): ComparedPage => ({
    difference,
    notices,
    notes,
    ...page,
  });
  if (outcome.kind === "failed" || outcome.kind === "missing") return compared(null);
  if (outcome.kind === "redirect") {
    const moves = previous?.presence === "live" && isPermanent(outcome.status) && outcome.to !== null;
    const example = `>${outcome.to}`;
    return compared(moves ? { ...OWN, edits: [editOf(example)], isOwn: false, example } : null);
  }
  notes.selectors =
    extraction.changeSelector || extraction.ignoreSelector ? await unmatchedIn(page, notes, parts) : undefined;
  const replaced = outcome.kind === "content" && extracted ? replacedFile(page, outcome, notes) : null;
  if (previous && previous.version > 0) {
    const {
      difference,
      learned = afterStillVisit(notes),
      notices,
    } = await compareVersions(page, previous, notes, parts);
    Object.assign(notes, learned);
    return compared(difference ?? replaced, notices);
  }
  // A first version has nothing to differ from, but may be a placeholder.
  if (!extracted?.pageContent || !(previous || parts.quarantine.knowsPlaceholders)) return compared(null);
  const is = likenessOf(extracted.pageContent, splitUrl(url).target, parts.clock.now());
  return compared({ ...OWN, likeness: { is, was: "" } });
}

/** Compares a file that gives no text, such as an archive or a scan, and notes what is needed to do so again. */
function replacedFile(
  { claim: { previous }, extracted, identity }: ReadPage,
  { headers, pdf, file }: Extract<ReadPage["outcome"], { kind: "content" }>,
  notes: PageNotes,
): Difference | null {
  const before = notes.file;
  const hasNoText = extracted?.content.fingerprint === UNREAD || (pdf && extracted?.pageContent?.main.length === 0);
  notes.file = hasNoText ? fileNotesOf(headers, pdf ?? file) : undefined;
  if (!notes.file || !previous || !(before || previous.fingerprint === UNREAD)) return null;
  // Validators can be compared only if both requests had the same identity.
  const validators = (previous.identity ?? "") === identity ? previous : { etag: null, lastModified: null };
  const { etag, lastModified } = validators;
  const compared = compareFile({ etag, lastModified, ...before }, { ...validatorsOf(headers), ...notes.file }, headers);
  notes.file = compared.notes;
  return compared.lines && { ...OWN, detail: { lines: compared.lines } };
}

/** Both versions are read under today's extraction rules, so that a new selector is no change. */
async function compareVersions(
  page: ReadPage,
  previous: Previous,
  notes: PageNotes,
  parts: CompareParts,
): Promise<Comparison> {
  const { claim, extraction, extracted, latest } = page;
  const { around } = notes;
  if (extracted) notes.around = extracted.pageContent && latest ? aroundOf(extracted.pageContent) : undefined;
  if (!extracted || renderingOf(previous.capture) !== renderingOf(extraction.capture)) return SAME;
  const isFormer = previous.extraction === extraction.formerName;
  const isComparable = isFormer || previous.extraction === extraction.name;
  const isKnown = isComparable && previous.fingerprint === extracted.content.fingerprint;
  if (isKnown && (!latest || around === notes.around)) return SAME;
  // A PDF that needs character maps had lost its text in a database of format 1.
  if (isFormer && previous.contentType === PDF && extracted.content.digest === "cmaps") return SAME;

  const stored = latest?.stored ?? (await parts.pages.latest({ pageId: claim.id, number: previous.version }));
  // If format 1 stored only this page's text or fingerprint, the new response is read by format 1's rules to compare
  // with it.
  const { pageContent, content } =
    (isFormer && stored?.body?.kind !== "html" && (await readAsFormerly(page, parts))) || extracted;
  const isSame = isComparable && previous.fingerprint === content.fingerprint;
  const before = await storedPageContent(stored, page, { isComparable, textOnly: isSame }, parts);
  // A PDF that is read for the first time, or no longer, has not changed by that.
  const wasUnread = previous.fingerprint === UNREAD || content.fingerprint === UNREAD;
  if (wasUnread && previous.contentType === PDF && previous.capture !== extraction.capture) return SAME;
  if (!before && !isComparable) return SAME;
  const [wasAt, now] = [stored?.fetchedAt ?? previous.lastCrawledAt, parts.clock.now()];
  if (before && pageContent && stored) {
    const former = isSame ? { ...pageContent, text: before.text, candidates: [] } : before;
    const sides: [Side, Side] = [
      { pageContent: former, at: wasAt },
      { pageContent, at: now },
    ];
    const notices = pageContent.source
      ? []
      : noticesOf(...sides, ignoresLine(extraction.ignoreText ?? []), claim.seedId !== null);
    return { ...(saysTheSame(former, pageContent) ? SAME : sifted(page, stored, sides, notes)), notices };
  }
  if (isSame) return SAME;
  // Of a type that is not read, all answers are alike.
  const { target } = splitUrl(claim.url);
  const is = pageContent ? likenessOf(pageContent, target, now) : UNREAD;
  const was = before ? likenessOf(before, target, wasAt) : (previous.fingerprint ?? "");
  return { difference: { ...OWN, likeness: { is, was }, drastic: true }, learned: {} };
}

function sifted(
  { claim, outcome, extraction: { ignoreText } }: ReadPage,
  { body }: StoredVersion,
  sides: [Side, Side],
  notes: PageNotes,
): Comparison {
  const html = outcome.kind === "content" ? outcome.html : null;
  const { delta, learned } = sift(...sides, notes, {
    ignoreText,
    isRedesigned: () => body?.kind === "html" && html !== null && isRedesigned(unpackBody(body), html),
  });
  if (!delta) return { difference: null, learned };
  const [before, after]: [PageContent, PageContent] = [sides[0].pageContent, sides[1].pageContent];
  const [was = "", is = ""] = sides.map(({ pageContent, at }) =>
    likenessOf(pageContent, splitUrl(claim.url).target, at),
  );
  const [first] = delta.hunks;
  const difference = {
    likeness: { is, was },
    drastic: isDrastic(before, after),
    charsBefore: charsOf(before.text),
    ...editsOf(delta),
    example: (first?.added[0] ?? first?.removed[0])?.text ?? "",
    detail: { noise: noiseIn(before, after, delta) },
  };
  return { difference, learned };
}
