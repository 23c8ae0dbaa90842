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
  /** Something stands in for the page: an empty answer, an error, a parked domain, or one answer for many URLs. */
  | "placeholder"
  /** A bot wall. */
  | "blocked"
  | "sign-in"
  /** It was not asked for, since that would alter something. */
  | "action";

/** Why a page failed, as users get it. */
export const CAUSES = ["blocked", "sign-in", "placeholder", "http", "network", "limit", "selector"] as const;
export type Cause = (typeof CAUSES)[number];

// biome-ignore format: a line for each cause
const CAUSE_OF: Record<FailureKind, Cause> = {
  blocked: "blocked",
  "sign-in": "sign-in",
  placeholder: "placeholder",
  http: "http", redirect: "http", robots: "http", busy: "http",
  dns: "network", connect: "network", tls: "network", proxy: "network", timeout: "network", reset: "network",
  protocol: "network", decode: "network", "private-address": "network",
  "too-large": "limit", pdf: "limit", action: "limit",
  "require-selector": "selector",
};

/** Whether something has stood in the page's place. */
export function isWall(kind: FailureKind | null): kind is "placeholder" | "blocked" | "sign-in" {
  return kind === "placeholder" || kind === "blocked" || kind === "sign-in";
}

export function causeOf(kind: FailureKind | null): Cause | null {
  return kind && CAUSE_OF[kind];
}

export function kindsOf(cause: Cause): FailureKind[] {
  return (Object.keys(CAUSE_OF) as FailureKind[]).filter((kind) => CAUSE_OF[kind] === cause);
}

export interface Failure {
  kind: FailureKind;
  /** One line for a person. */
  message: string;
}
