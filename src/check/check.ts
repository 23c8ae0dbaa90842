import { resolve } from "node:path";
import { plainSeed } from "../admin/seeding.js";
import type { Clock } from "../model/clock.js";
import type { StopReason } from "../model/run.js";
import { counted, SECOND } from "../parse/units.js";
import { locate } from "../store/open.js";
import type { Store } from "../store/store.js";
import { Crawls } from "./crawls.js";
import { Exclusions } from "./exclusions.js";
import { Findings } from "./findings.js";
import { FolderSite } from "./folder-site.js";
import { goodLinks, keepGoodLinks, openKept } from "./kept.js";
import { SiteLinks } from "./links.js";
import { judgeLonePage } from "./lone-page.js";
import { acceptedBy, type CheckOptions, ignoredAnchors, settingsOf } from "./options.js";
import type { CheckResult } from "./result.js";
import type { End, Site } from "./site.js";
import { targetOf } from "./target.js";

interface Parts {
  site: Site;
  /** The URL that is checked; null for a folder. */
  start: string | null;
  kept: Store | null;
  crawls: Crawls;
  exclusions: Exclusions;
  findings: Findings;
}

/** Checks its input, and wires a check together. */
export async function runCheck(typed: unknown, options: Omit<CheckOptions, "clock">, clock: Clock) {
  const { accept, ignoreAnchor, baseUrl, root, db, cwd: from, ...rest } = options;
  const { fetcher, signal, onVisit, onProgress, onWarning, ...given } = rest;
  const cwd = resolve(from ?? "");
  const { settings, remembered } = settingsOf(given, cwd);
  const findings = new Findings(acceptedBy(accept));
  const target = targetOf(typed, { baseUrl, root }, cwd);
  if (settings.render.length > 0) (await import("../fetch/browser/find-browser.js")).findBrowser();
  const exclusions = new Exclusions(settings, ignoredAnchors(ignoreAnchor));
  const start = target.kind === "site" ? plainSeed(target.seed, settings).url : null;
  const kept = db === undefined ? null : await openKept(locate(db, from), start, remembered);
  const crawls = new Crawls({ settings, cwd, clock, fetcher, hooks: { signal, onVisit, onProgress, onWarning } });
  try {
    const site =
      target.kind === "folder"
        ? new FolderSite(target, crawls, exclusions)
        : await (await import("./crawled-site.js")).crawlSite(start ?? target.seed.url, kept, crawls, exclusions);
    return await checkSite({ site, start, kept, crawls, exclusions, findings });
  } finally {
    await crawls.close();
    await kept?.close();
  }
}

async function checkSite(parts: Parts): Promise<CheckResult> {
  const { site, start, crawls, exclusions, findings } = parts;
  const { settings, hooks } = crawls.parts;
  const links = new SiteLinks(site, exclusions, findings);
  try {
    const { pages, first } = await links.read(hooks.signal);
    const ending = await site.ending();
    const outside = settings.checkExternal ? await checkOutside(links, parts) : null;
    await links.judge(outside?.endOf ?? null);
    const found = findings.finish(site);
    const stops: StopReason[] = [ending.stoppedBy, outside?.stoppedBy ?? "done", findings.anyLeft ? "offline" : "done"];
    const stoppedBy = hooks.signal?.aborted ? "signal" : (stops.find((stop) => stop !== "done") ?? "done");
    const isLone = start !== null && pages === 1 && stoppedBy === "done";
    const lone = isLone && first ? judgeLonePage(await links.onwardFrom(first)) : null;
    const unbroken = stoppedBy === "done" && !lone?.isShutOut ? "clean" : "incomplete";
    const isEmpty = pages === 0 && stoppedBy !== "signal";
    const empty = isEmpty ? [`no page was checked. ${ending.whyEmpty}`] : [];
    return {
      outcome: isEmpty ? "empty" : findings.counts.broken > 0 ? "broken" : unbroken,
      stoppedBy,
      pages,
      links: findings.counts,
      findings: found,
      seconds: Math.round(crawls.elapsedMs) / SECOND,
      notes: [...empty, ...ending.notes, ...(outside?.notes ?? []), ...(lone?.notes ?? [])],
    };
  } finally {
    links.close();
  }
}

/** Asks the links that leave the site, but for those that an earlier check found good lately. */
async function checkOutside(links: SiteLinks, { start, kept, crawls, exclusions }: Parts) {
  const now = crawls.parts.clock.now();
  const good = await goodLinks(kept, now);
  const all = await links.outside();
  const due = all.filter((url) => !good.has(url));
  const asked = due.length > 0 ? await (await import("./outside.js")).askOutside(due, start, crawls, exclusions) : null;
  const endOf = async (url: string): Promise<End> =>
    asked && !good.has(url) ? links.endOf(url, (hop) => asked.answer(hop)) : { url, answer: GOOD };
  for (const url of kept ? due : []) if ((await endOf(url)).answer.kind === "ok") good.set(url, now);
  await keepGoodLinks(kept, good);
  const spared = all.length - due.length;
  const notes =
    spared > 0 ? [`not asked again, being good within the last day: ${counted(spared, "outside link")}`] : [];
  return { endOf, stoppedBy: asked?.stoppedBy ?? "done", notes: [...(asked?.notes ?? []), ...notes] };
}

const GOOD = { kind: "ok", document: null } as const;
