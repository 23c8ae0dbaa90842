import type { StopReason } from "../model/run.js";
import type { Response } from "../parse/content/page-content.js";
import type { Routes } from "../parse/routes.js";

/** What is known of one URL. */
export type Answer =
  /** `document` is the URL by which its site gives it, if it is one of the site's. A stand-in is a page with an asset's name. */
  | { kind: "ok"; document: string | null; isStandIn?: boolean }
  /** With `setsFragment`, a browser drops the fragment of the link. */
  | { kind: "redirect"; to: string; setsFragment?: boolean }
  | { kind: "broken"; status: number | null; reason: string }
  /** With `isLeft`, it would have been asked had the check run to its end. */
  | { kind: "unchecked"; status: number | null; reason: string; isLeft?: boolean }
  | { kind: "outside" }
  | { kind: "excluded" };

/** Where a link ends after its redirects. */
export interface End {
  url: string;
  answer: Exclude<Answer, { kind: "redirect" }>;
  /** One of them has put a fragment of its own in place of the link's. */
  setsFragment?: boolean;
}

/** A page or a style sheet. */
export interface Document extends Response {
  /** What scripts have made, whose lines are in no file. */
  isRendered: boolean;
  /** The page that it repeats. */
  copyOf: string | null;
}

/** What is checked: a folder, or a site that has just been crawled. */
export interface Site {
  /** Which hash routes are pages. */
  readonly routes: Routes;
  /** The pages whose links are to be checked. */
  pages(): AsyncIterable<Document>;
  /** The entries of each sitemap. */
  readonly sitemaps: ReadonlyMap<string, readonly string[]>;
  answer(url: string): Promise<Answer>;
  /** These two take the `document` of an answer, and give null if it is something else. */
  page(document: string): Promise<Document | null>;
  styleSheet(document: string): Promise<Document | null>;
  /** Where a person finds the page with this URL. */
  nameOf(url: string): string;
  /** Once `pages` has been read. `whyEmpty` is what to say if there was none. */
  ending(): Promise<{ stoppedBy: StopReason; notes: string[]; whyEmpty: string }>;
}

/** The origin of what we serve to ourselves. No such name can exist (RFC 6761). */
export const OWN_HOST = "check.invalid";
export const OWN_ORIGIN = `https://${OWN_HOST}`;

export function unchecked(reason: string, isLeft = false): Answer {
  return { kind: "unchecked", status: null, reason, isLeft };
}
