import { UsageError, xmlText } from "../index.js";
import { shellWord } from "./open.js";

/** The moments of a week at which a job runs. A list that is left out means all. */
export interface Moments {
  minutes: number[];
  hours?: number[] | undefined;
  /** Sunday. */
  weekly: boolean;
}

export interface Job {
  name: string;
  folder: string;
  argv: string[];
  moments: Moments;
}

const MINUTE = 60_000;
const [HOUR, DAY, WEEK] = [60, 24 * 60, 7 * 24 * 60];

/** Calendars know only the intervals that divide an hour or a day, and the week. */
export function momentsOf(everyMs: number, hour: number, minute: number): Moments {
  const every = everyMs / MINUTE;
  const times = (first: number, step: number, end: number): number[] =>
    Array.from({ length: end / step }, (_, n) => (first % step) + n * step);
  if (Number.isInteger(every) && HOUR % every === 0) return { minutes: times(minute, every, HOUR), weekly: false };
  if (every % HOUR === 0 && DAY % every === 0)
    return { minutes: [minute], hours: times(hour, every / HOUR, 24), weekly: false };
  if (every === WEEK) return { minutes: [minute], hours: [hour], weekly: true };
  throw new UsageError(
    "a scheduler can repeat only what divides an hour or a day, or weekly. Run more often and let the crawl wait: " +
      "crawlite schedule 1d -- --recrawl-after 3d",
  );
}

function cron({ folder, argv, moments: { minutes, hours, weekly } }: Job): string {
  // cron ends a command at a bare %. Outside the quotes, \% is right for a shell too.
  const word = (text: string): string =>
    text
      .split("%")
      .map((part) => part && shellWord(part))
      .join("\\%") || "''";
  const when = `${minutes.length === 60 ? "*" : minutes.join()} ${hours?.join() ?? "*"} * * ${weekly ? 0 : "*"}`;
  return `${when} cd ${word(folder)} && ${argv.map(word).join(" ")}`;
}

function systemd({ name, folder, argv, moments: { minutes, hours, weekly } }: Job): string {
  const literal = (text: string): string => text.replaceAll("%", "%%");
  const word = (text: string): string => `"${literal(text).replace(/["\\]/g, "\\$&").replaceAll("$", "$$$$")}"`;
  const list = (numbers: number[]): string => numbers.map((number) => String(number).padStart(2, "0")).join();
  return `# ~/.config/systemd/user/${name}.service
[Unit]
Description=crawlite

[Service]
Type=oneshot
WorkingDirectory=${literal(folder)}
ExecStart=${argv.map(word).join(" ")}

# ~/.config/systemd/user/${name}.timer
[Unit]
Description=crawlite

[Timer]
OnCalendar=${weekly ? "Sun " : ""}*-*-* ${hours ? list(hours) : "*"}:${list(minutes)}:00
Persistent=true

[Install]
WantedBy=timers.target`;
}

function launchd({ name, folder, argv, moments: { minutes, hours, weekly } }: Job): string {
  const entry = (key: string, value: number | null): string =>
    value === null ? "" : `<key>${key}</key><integer>${value}</integer>`;
  const moments = (hours ?? [null]).flatMap((hour) =>
    minutes.map(
      (minute) =>
        `    <dict>${entry("Weekday", weekly ? 0 : null)}${entry("Hour", hour)}${entry("Minute", minute)}</dict>`,
    ),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${name}</string>
  <key>WorkingDirectory</key><string>${xmlText(folder)}</string>
  <key>ProgramArguments</key>
  <array>
${argv.map((arg) => `    <string>${xmlText(arg)}</string>`).join("\n")}
  </array>
  <key>StartCalendarInterval</key>
  <array>
${moments.join("\n")}
  </array>
</dict>
</plist>`;
}

export const SCHEDULERS = {
  cron: {
    write: cron,
    advice: () => "Add this line with `crontab -e`. cron skips a run that falls while the machine sleeps.",
  },
  systemd: {
    write: systemd,
    advice: (name: string) => `Save the two files, then run: systemctl --user enable --now ${name}.timer`,
  },
  launchd: {
    write: launchd,
    advice: (name: string) => `Save this as ~/Library/LaunchAgents/${name}.plist, and give that to \`launchctl load\`.`,
  },
};
