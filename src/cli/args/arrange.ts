/** No argument of a process can hold this character. */
const MARK = "\0";

/**
 * Puts a command line in a form that yargs reads as it was meant. yargs would take the command for the value of a switch
 * before it, and would give a positional neither a bare `-` nor anything after `--`. `name` is the command, or "".
 */
export function arrange(argv: readonly string[]): { name: string; rest: string[] } {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const rest = argv.map((arg, index) => {
    // This says nothing, and still keeps the flag before it from taking the next word.
    if (index === end) return "--no-help";
    return (index > end ? /^-/ : /^-+$/).test(arg) ? MARK + arg : arg;
  });
  const at = argv.findIndex((arg, index) => !arg.startsWith("-") && !/^--(db|config)$/.test(argv[index - 1] ?? ""));
  return { name: argv[at] ?? "", rest: rest.filter((_arg, index) => index !== at) };
}

export function unmarked(text: string): string {
  return text.replaceAll(MARK, "");
}
