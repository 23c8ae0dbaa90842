import type { Scheduler } from "./job.js";
import { pathsOf } from "./machine.js";
import { posixWord, ROTATE_LOG } from "./posix.js";

/** The crons of Debian and macOS keep a command in 1,000 bytes, with its end. */
const LONGEST_COMMAND = 998;

/**
 * cron ends a command at a bare %, and some crons halve a pair of backslashes. Outside the quotes \% is right for a shell
 * too, so the line can be tried by hand.
 */
function word(text: string): string {
  const parts = text.split(/(%)|(?<=\\)/).filter(Boolean);
  return parts.map((part) => (part === "%" ? "\\%" : posixWord(part))).join("") || "''";
}

export const cron: Scheduler = ({ name, folder, argv, variables, searchPath, moments }, machine) => {
  const paths = pathsOf(machine);
  const { XDG_STATE_HOME = "" } = machine.env;
  const state = paths.isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : paths.join(machine.home, ".local", "state");
  const log = paths.join(state, "crawlite", `${name}.log`);
  const commandWith = (env: Record<string, string>): string => {
    const crawl = [...Object.entries(env).map(([key, text]) => `${key}=${word(text)}`), ...argv.map(word)].join(" ");
    // cron mails whatever is printed, which is the end of the log after a failure and nothing otherwise.
    return (
      `log=${word(log)}; mkdir -p -m 700 "$(dirname "$log")"; ${ROTATE_LOG}; ` +
      `(date; cd ${word(folder)} && ${crawl} ) >>"$log" 2>&1 || ` +
      `{ code=$?; tail -n 20 "$log"; echo "Exit code $code"; exit $code; }`
    );
  };
  const whole = commandWith({ PATH: searchPath, ...variables });
  const fitting = [whole, commandWith(variables)].find((each) => Buffer.byteLength(each) <= LONGEST_COMMAND);
  const command = fitting ?? whole;

  const { minutes, hours, weekly } = moments;
  const notes = [
    "Add this line with `crontab -e`. cron skips a run that falls while the machine sleeps.",
    `The log is ${log}. If a run fails, cron mails you the last 20 lines of it.`,
  ];
  if (fitting === undefined)
    notes.push("The line is too long for the cron of Debian or macOS. Put the crawl's flags in the config file.");
  else if (fitting !== whole)
    notes.push("The line has no room for this shell's PATH. If a hook needs it, put PATH=... on a line above.");
  const when = `${minutes.length === 60 ? "*" : minutes.join()} ${hours?.join() ?? "*"} * * ${weekly ? 0 : "*"}`;
  return { text: `${when} ${command}`, notes };
};
