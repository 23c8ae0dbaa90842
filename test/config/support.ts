import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { describeSettings, setSetting, unsetSetting } from "../../src/config/edit.js";
import { checkOptions } from "../../src/config/options.js";
import { type Resolved, resolveSettings } from "../../src/config/resolve.js";
import { UsageError } from "../../src/model/errors.js";

/** A folder to work in, and what a database there would remember from one command to the next. */
export class Project {
  readonly cwd = realpathSync(mkdtempSync(join(tmpdir(), "crawlite-config-")));
  remembered: string | null = null;

  constructor(toml?: string | Uint8Array) {
    onTestFinished(() => rmSync(this.cwd, { recursive: true }));
    if (toml !== undefined) this.write(toml);
  }

  write(content: string | Uint8Array, name = "crawlite.toml"): string {
    const path = join(this.cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Every crawl also checks that resolving twice is the same as resolving once. */
  crawl(options: object = {}): Resolved {
    const request = { given: checkOptions(options), purpose: "crawl", cwd: this.cwd } as const;
    const resolved = resolveSettings({ ...request, remembered: this.remembered });
    expect(resolveSettings({ ...request, remembered: resolved.remembered })).toEqual(resolved);
    this.remembered = resolved.remembered;
    return resolved;
  }

  read(): Resolved {
    return resolveSettings({ given: checkOptions({}), remembered: this.remembered, purpose: "read", cwd: this.cwd });
  }

  set(key: string, value: string): void {
    this.remembered = setSetting(this.remembered, key, value, this.cwd);
  }

  unset(key: string, value?: string): void {
    this.remembered = unsetSetting(this.remembered, key, value, this.cwd);
  }

  rows(key: string, options: object = {}): string[][] {
    const rows = describeSettings(this.remembered, checkOptions(options), this.cwd);
    return rows.filter((row) => row.key === key).map(({ value, source }) => [value, source]);
  }
}

/** The one printable line that `act` is refused with. */
export function refusal(act: () => unknown): string {
  try {
    act();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    expect(error.message).not.toMatch(/\p{Cc}/u);
    return error.message;
  }
  throw new Error("it was not refused");
}
