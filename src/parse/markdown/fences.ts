/** A block of code, in a fence that is longer than any run of backticks in it. */
export function fenced(code: string, language: string): string {
  const fence = "`".repeat(code.includes("```") ? longestBackticks(code) + 1 : 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function longestBackticks(code: string): number {
  let longest = 0;
  for (const [run] of code.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
