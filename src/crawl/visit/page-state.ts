// A page on its way through a visit.
import type { Failure } from "../../model/failure.js";
import type { ChangeDetail, Content } from "../../model/page.js";
import type { PageClaim } from "../../model/work.js";
import type { Edit } from "../../policy/change/sitewide/edits.js";
import type { PageNotes } from "../../policy/change/notes.js";
import type { PageExtraction } from "../../policy/extraction-rules.js";
import type { Outcome } from "../../policy/outcome.js";
import type { AddressSigns } from "../../policy/roles/address.js";
import type { SiteSigns } from "../../policy/roles/judge.js";
import type { StandIn } from "../../policy/walls/page.js";
import type { Extracted } from "../extract/extract.js";
import type { Origin } from "../origin.js";
import type { AgainstLatest } from "./latest.js";

/** What is known of a page's role before it is read. */
export interface RoleHints {
  address: AddressSigns;
  site: SiteSigns;
  /** These signs make a tool likely enough that the page's text is worth reading. */
  areTelling: boolean;
}

export interface ReadPage {
  origin: Origin;
  claim: PageClaim;
  extraction: PageExtraction;
  /** The status that the site sent. */
  status: number | null;
  responseMs: number | null;
  outcome: Outcome;
  /** Null if there was nothing to read, or it is the stored version over again. */
  extracted: Extracted | null;
  /** How its bytes stand to the stored ones, if there are any and they differ. */
  latest: AgainstLatest | null;
  /** What to store of a response that was not read, since it differs only in tokens. */
  patched: Content | null;
  /** Stands for the credentials, headers and user agent that it was asked for with. */
  identity: string;
  /** The trap guard is to judge whether it says anything new. */
  isJudged: boolean;
  hints: RoleHints;
  /** It was asked for with credentials. */
  isCovered: boolean;
  /** The requests of its scripts that were held back as actions. */
  actions: number;
}

/** What may be a change, if other pages do not show it to be an outage or the template. */
export interface Difference {
  /** What the page is now and what it was; null if that is not known. */
  likeness: { is: string; was: string } | null;
  drastic: boolean;
  /** How much text the stored version has, if that is known. */
  charsBefore?: number;
  /** Those of its edits that may be its whole site's, and whether it has others. */
  edits: Edit[];
  isOwn: boolean;
  /** To be stored with its change. */
  detail?: ChangeDetail;
  /** One of the lines that differ. */
  example: string;
}

export interface ComparedPage extends ReadPage {
  difference: Difference | null;
  /** The sentences that it has gained outside its main content. */
  notices: Edit[];
  /** The page's notes, with what this comparison has taught. */
  notes: PageNotes;
  /** What it seems to be in place of its content: by its look, by turning into plain text, or by its status. */
  standIn?: StandIn | "type" | "404";
  /** Since when it has redirected temporarily or, as a file that was never read, has looked like a notice. */
  awaySince?: number;
  /** It is a sign-in form, at a URL that names a sign-in or another tool. So it is not a wall. */
  isSignInForm?: boolean;
  /** It is a wall that offers to sign out. So we are signed in, and the account just may not see this page. */
  isForMember?: boolean;
  /** It has shown that the sign-in is lost. */
  isSignedOut?: boolean;
}

/** The same page as a failure, so that what was read of it replaces nothing. */
export function failed<Page extends ReadPage>(page: Page, failure: Failure): Page {
  return {
    ...page,
    outcome: { kind: "failed", status: page.status, failure },
    extracted: null,
    patched: null,
    isJudged: false,
  };
}
