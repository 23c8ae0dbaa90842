/** Why a request gave no response. */
export type FailureCode =
  // The host could not be reached.
  | "dns"
  | "connect"
  | "tls"
  | "proxy"
  // The exchange broke off, which may be the page's fault or the network's.
  | "timeout"
  | "reset"
  // The answer is unusable, and would be so again.
  | "protocol"
  | "decode"
  | "too-large"
  // Nothing was sent.
  | "private-address";

/** Why a page, a link check or an origin failed. Code decides by this, and never by the wording of the error. */
export type FailureKind =
  | FailureCode
  /** The site answered with a status that is no success. */
  | "http"
  /** A redirect loop, or too long a chain. */
  | "redirect"
  /** robots.txt forbids the URL, could not be read, or leaves no time for a page. */
  | "robots"
  /** The site turned us away for longer than `--patience`. */
  | "busy"
  | "pdf"
  | "require-selector"
  /** One and the same answer stands in for many pages, as in maintenance. */
  | "placeholder";

export interface Failure {
  kind: FailureKind;
  /** One line for a person. */
  message: string;
}
