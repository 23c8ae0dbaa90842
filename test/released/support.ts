import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { type Arg, Cli, type Running } from "../support/cli.js";
import { serveSite } from "./program/site.js";

/** Remembers the flags that it was given, so that a test can prove that it left none out. */
export class RecordingCli extends Cli {
  readonly #given = new Set<string>();

  override start(...args: Arg[]): Running {
    for (const arg of args.flat()) this.#given.add(String(arg).replace(/=.*/s, ""));
    return super.start(...args);
  }

  expectGiven(flags: readonly string[]): void {
    expect(
      flags.filter((flag) => !this.#given.has(flag)),
      "flags that the test never gave",
    ).toEqual([]);
  }
}

async function crawlSample(): Promise<{ origin: string; database: Buffer }> {
  const [cli, site] = [new Cli(), await serveSite()];
  try {
    await cli.crawl(site.origin, "--extract", "heading=h1");
    site.edit();
    await cli.ok("requeue", "/news");
    await cli.crawl();
  } finally {
    site.close();
  }
  await cli.ok("backup", "backup.db");
  return { origin: site.origin, database: readFileSync(cli.path("backup.db")) };
}

let sample: ReturnType<typeof crawlSample> | undefined;

/** The command, in a folder that holds a crawl of the sample site: its page /news has changed once. */
export async function withSampleCrawl(): Promise<{ cli: RecordingCli; origin: string }> {
  const { origin, database } = await (sample ??= crawlSample());
  const cli = new RecordingCli();
  cli.write("data/crawl.db", database);
  return { cli, origin };
}

/** A script may read CSV by position, so new columns can only follow the released ones. */
export function expectColumns(csv: string, columns: readonly string[]): void {
  const [header = "", firstRow] = csv.replace(/^\ufeff/, "").split(/\r?\n/);
  expect(header.split(",").slice(0, columns.length)).toEqual(columns);
  expect(firstRow).toBeTruthy();
}

export function jsonLines(text: string) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export async function dashboardUrl({ output }: Running): Promise<URL> {
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toContain("\n");
  return new URL(output.stdout.trim());
}
