import { groupBy } from "../../../model/group-by.js";
import type { HostSettings } from "../../../model/settings.js";
import type { Budget } from "../../../policy/budget.js";
import type { HostLoad } from "../../../policy/forecast/time-left.js";
import type { Host } from "../hosts.js";
import type { OpenOrigin } from "../open-origin.js";

export interface LoadMoment {
  monotonic: number;
  /** The time that budgets of hosts go by. */
  online: number;
  budget: Pick<Budget, "hostPagesLeft" | "hostTimeLeftMs">;
}

/** The pages that wait on a host, and how it is to be treated. */
interface Backlog {
  name: string;
  /** Undefined if this run has not met it lately. */
  host: Host<OpenOrigin> | undefined;
  limits: HostSettings;
  delayMs: number;
  priority: number;
  pages: number;
}

export function loadOf({ name, host, limits, delayMs, priority, pages }: Backlog, moment: LoadMoment): HostLoad {
  const { monotonic, online, budget } = moment;
  const pageMs = Math.max(delayMs, host?.pace.pageMs ?? 0);
  const askedMs = host?.politeness.askedMs(monotonic) ?? 0;
  const slowedMs = host?.politeness.slowedMs ?? 0;
  return {
    priority,
    pages: Math.min(pages, Math.max(0, budget.hostPagesLeft(name, limits))),
    pageMs,
    // A back-off shrinks by a quarter with each answer, so in all it costs about four times what it adds now.
    waitMs: askedMs + Math.min(4, pages) * Math.max(0, slowedMs - pageMs),
    mostMs: Math.max(0, budget.hostTimeLeftMs(name, limits, online)),
  };
}

/** The origins of a host share its pace, so their backlogs add up. */
export function loadsOf(
  origins: readonly OpenOrigin[],
  pagesOf: (origin: OpenOrigin) => number,
  moment: LoadMoment,
): HostLoad[] {
  return Array.from(groupBy(origins, ({ host }) => host).values()).flatMap((sharing) => {
    const [first] = sharing;
    if (!first) return [];
    const { host, limits, priority } = first;
    const pages = sharing.reduce((sum, origin) => sum + pagesOf(origin), 0);
    const delayMs = sharing.reduce((sum, origin) => sum + origin.delayMs * pagesOf(origin), 0) / pages;
    return pages > 0 ? loadOf({ name: host.name, host, limits, delayMs, priority, pages }, moment) : [];
  });
}
