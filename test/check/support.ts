import { check, type CheckOptions, type CheckResult } from "../../src/index.js";
import { Cli } from "../support/cli.js";
import type { Reply, Site } from "../support/site.js";

export const QUICK = { delay: 0, minFree: 0, retries: 0 } as const;

export const css = (body: string): Reply => ({ headers: { "content-type": "text/css" }, body });
export const plain = (body: string): Reply => ({ headers: { "content-type": "text/plain" }, body });
export const PICTURE: Reply = { headers: { "content-type": "image/png" }, body: "png" };

/** A project whose folder `site` has these files. */
export function project(files: Record<string, string>): Cli {
  const cli = new Cli();
  for (const [name, content] of Object.entries(files)) cli.write(`site/${name}`, content);
  return cli;
}

export function checkFolder(cli: Cli, options: CheckOptions = {}): Promise<CheckResult> {
  return check("site", { cwd: cli.folder, ...QUICK, ...options });
}

export function checkSite(site: Site, options: CheckOptions = {}): Promise<CheckResult> {
  return check(site.url(), { ...QUICK, ...options });
}

/** The addresses with this verdict, sorted. */
export function addresses({ findings }: CheckResult, verdict = "broken"): string[] {
  return findings.flatMap((finding) => (finding.verdict === verdict ? finding.address : [])).sort();
}

/** `page:line address` for each finding, in order. */
export function places({ findings }: CheckResult, origin = ""): string[] {
  return findings.map(({ page, line, address }) => `${page.replace(origin, "")}:${line} ${address}`);
}
