import { type ChildProcessByStdio, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import type { PageRecord } from "../../src/model/page.js";
import type { Summary } from "../../src/model/run.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** `npm test` builds it. */
export const BIN = join(ROOT, "dist/cli/bin.cjs");

/** No pause between requests, and no dependence on how full the disk is. */
export const FAST = ["--delay", "0", "--min-free", "0"];

export type Arg = string | number | readonly string[];

export interface Ended {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessByStdio<null, Readable, Readable>;
  /** What it has written so far. */
  output: { stdout: string; stderr: string };
  ended: Promise<Ended>;
}

/** The built command in an empty folder of its own. The folder and all processes go when the current test ends. */
export class Cli {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "crawlite-test-")));
  readonly env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/_proxy$|^CRAWLITE_|^INIT_CWD$/i.test(name)),
  );
  readonly #started: Running[] = [];

  constructor() {
    onTestFinished(async () => {
      for (const { child } of this.#started) child.kill("SIGKILL");
      await Promise.all(this.#started.map(({ ended }) => ended));
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /** Any program, in the same folder and environment. */
  spawn(program: string, ...args: Arg[]): Running {
    const child = spawn(program, args.flat().map(String), {
      cwd: this.folder,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    const ended = new Promise<Ended>((done) => child.on("close", (code, signal) => done({ code, signal, ...output })));
    this.#started.push({ child, output, ended });
    return { child, output, ended };
  }

  start(...args: Arg[]): Running {
    return this.spawn(process.execPath, BIN, ...args);
  }

  run(...args: Arg[]): Promise<Ended> {
    return this.start(...args).ended;
  }

  /** The stdout of a command that must succeed. */
  async ok(...args: Arg[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  async json<Value = unknown>(...args: Arg[]): Promise<Value> {
    return JSON.parse(await this.ok(...args, "--json")) as Value;
  }

  crawl(...args: Arg[]): Promise<Summary> {
    return this.json("crawl", FAST, ...args);
  }

  async records(...args: Arg[]): Promise<PageRecord[]> {
    return JSON.parse(await this.ok("export", "--format", "json", ...args)) as PageRecord[];
  }
}
