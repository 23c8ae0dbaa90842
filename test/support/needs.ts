import { findBrowser } from "../../src/fetch/browser/find-browser.js";

/** The path of a program that some tests need, or null if they are to be skipped. In CI a skip is a failure. */
export function needed(what: string, find: () => string): string | null {
  try {
    return find();
  } catch (error) {
    if (process.env.CI) throw error;
    process.stderr.write(`Skipping the tests that need ${what}, which is not installed.\n`);
    return null;
  }
}

export function neededBrowser(): string | null {
  return needed("Chromium or Chrome", findBrowser);
}
