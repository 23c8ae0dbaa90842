import type { Settings } from "../model/settings.js";
import { compilePattern, compileUrlPattern } from "../parse/pattern.js";

/** What `--exclude`, `--include` and `--ignore-anchor` silence. */
export class Exclusions {
  readonly #exclude: ((url: string) => boolean)[];
  readonly #include: ((url: string) => boolean)[];
  readonly #written: ((address: string) => boolean)[];
  readonly #anchors: ((fragment: string) => boolean)[];

  constructor({ exclude, include }: Pick<Settings, "exclude" | "include">, anchors: readonly string[]) {
    this.#anchors = anchors.map((name) => compilePattern(`${name}$`));
    this.#exclude = exclude.map(compileUrlPattern);
    this.#include = include.map(compileUrlPattern);
    this.#written = exclude.map(compilePattern);
  }

  excludes(url: string): boolean {
    return this.#exclude.some((matches) => matches(url));
  }

  /** For an address that is no URL. */
  excludesWritten(address: string): boolean {
    return this.#written.some((matches) => matches(address.trim()));
  }

  ignoresAnchor(fragment: string): boolean {
    return this.#anchors.some((matches) => matches(fragment));
  }

  wantsPage(url: string): boolean {
    return !this.excludes(url) && (this.#include.length === 0 || this.#include.some((matches) => matches(url)));
  }
}
