import type { Site } from "./crawl-site.js";
import { links, numberIn, range, story, word } from "./finite-sites.js";

const DAY_MS = 86_400_000;
/** Days are counted from 1970. The archives begin on the first of January 2011. */
const FIRST = Date.UTC(2011, 0, 1) / DAY_MS;
const today = () => Math.floor(Date.now() / DAY_MS);

const dateOf = (day: number) => new Date(day * DAY_MS);
const iso = (day: number) => dateOf(day).toISOString().slice(0, 10);
const dayIn = (target: string) => Date.parse(/\d{4}-\d\d-\d\d/.exec(target)?.[0] ?? "") / DAY_MS;
const dayOfYear = (day: number) => day - Date.UTC(dateOf(day).getUTCFullYear(), 0, 0) / DAY_MS;
const isWeekend = (day: number) => dateOf(day).getUTCDay() % 6 === 0;
const inWords = (day: number, language = "en") =>
  dateOf(day).toLocaleDateString(language, { dateStyle: "full", timeZone: "UTC" });

/** A number below `below` that looks random, and is the same for a seed. */
function roll(seed: number, below: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 7), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % below;
}
const hex = (seed: number) => `${roll(seed, 1e7).toString(16)}a${roll(seed + 1, 1e7).toString(16)}`;

const ABOUT = "<p>This office has kept its records in the same way since 1874, and is open 5 days a week.</p>";
const LONG_ABOUT = range(120).map((n) => `<p>A line about ${word(n)} that stands on every page of the site.</p>`);
const layout = (title: string, main: string) =>
  `<title>${title}</title><img src="/site.png"><main><h1>${title}</h1>${main}</main>`;

/** What a day's page holds. `request` counts the site's requests. */
type Day = (day: number, request: number) => string;
type Other = (target: string) => string | null;

const issue: Other = (target) => story(dayIn(target) || numberIn(target));
const DAYS = 450;

/** Days that can only be walked one by one, from the last (`step` -1) or from the first. */
function walked(step: 1 | -1, body: Day, other = issue, title = iso): Site {
  let requests = 0;
  return (target) => {
    if (target === "/") return story(1) + links(`/daily/${iso(step > 0 ? FIRST : FIRST + DAYS - 1)}`);
    if (!target.startsWith("/daily/")) return other(target);
    const day = dayIn(target);
    const beside = [day + step, day - step].filter((next) => next >= FIRST && next < FIRST + DAYS);
    return layout(title(day), body(day, requests++) + links(...beside.map((next) => `/daily/${iso(next)}`)));
  };
}

/** Years that list their months, which list `days` days each. */
function indexed(years: number, days: number, body: Day): Site {
  return (target) => {
    if (target === "/") return story(1) + links(...range(years).map((n) => `/back/${2011 + n}`));
    if (!target.startsWith("/back/")) return issue(target);
    const [year = 0, month, day] = (target.match(/\d+/g) ?? []).map(Number);
    const below = range(month ? days : 12).map((n) => `<a href="${target}/${n + 1}">${n + 1}</a> `);
    return layout(target.slice(6), month && day ? body(Date.UTC(year, month - 1, day) / DAY_MS, 0) : below.join(""));
  };
}

/** An archive that is entered on its last day, a Monday, and whose link to the next day never runs out. */
const openEnded: Site = (target) => {
  const last = FIRST + 303;
  if (target === "/") return story(1) + links(`/daily/${iso(last)}`);
  const day = dayIn(target);
  const main = day > last || isWeekend(day) ? "<p>Closed.</p>" : rate(day, 0);
  return layout(iso(day), ABOUT + main + links(`/daily/${iso(day + 1)}`, day > FIRST && `/daily/${iso(day - 1)}`));
};
export const OPEN_ENDED = { site: openEnded, firstDay: `/daily/${iso(FIRST)}` };

const rate: Day = (day) => `<p>1 GBP = 1.${2000 + roll(day, 900)} USD</p>${ABOUT}`;
const timer: Day = (_, request) => `<p>Generated in 0.0${100 + roll(request, 900)} s</p>`;
const seasonal = (day: number) => Math.round(10 + 9 * Math.sin(day / 58));

/** Archives whose days have no words of their own, each with its number of pages. */
export const ARCHIVES: Record<string, [pages: number, site: Site]> = {
  "a daily rate": [DAYS + 1, walked(-1, rate)],
  "a daily rate beside a timer": [DAYS + 1, walked(1, (day, n) => rate(day, n) + timer(day, n))],
  "a daily rate in a long page": [DAYS + 1, walked(-1, (day) => LONG_ABOUT.toSpliced(70, 0, rate(day, 0)).join(""))],
  "a rate with no weekends": [DAYS + 1, walked(-1, (day) => (isWeekend(day) ? "<p>Closed.</p>" : rate(day, 0)))],
  "a rate with five values": [DAYS + 1, walked(1, (day) => `<p>Rate of the day 1.0${roll(day, 5)}</p>`)],
  "a rate that changes each month": [DAYS + 1, walked(1, (day) => `<p>Base ${roll(Math.floor(day / 30), 900) / 100}%`)],
  "a temperature that follows the seasons": [DAYS + 1, walked(-1, (day) => `<p>High: ${seasonal(day)} °C</p>`)],
  "a count from 0 to 3": [DAYS + 1, walked(-1, (day) => `<p>Ships in port: ${roll(day, 4)}</p>`)],
  "a museum's visitors": [DAYS + 1, walked(1, (day) => `<p>Visitors: ${(900 + roll(day, 900)).toLocaleString("en")}`)],
  "a total that grows": [DAYS + 1, walked(1, (day) => `<p>Cases so far: ${(day - FIRST) * 40 + roll(day, 30)}</p>`)],
  "a small table": [
    DAYS + 1,
    walked(
      -1,
      (day) =>
        `<table>${range(3)
          .map((k) => `<tr><td>${word(k)}<td>${roll(day * 3 + k, 20)}`)
          .join("")}</table>`,
    ),
  ],
  "a water level, in German": [
    DAYS + 1,
    walked(
      -1,
      (day) => `<p>Pegel: 3,${10 + roll(day, 80)} m</p>`,
      issue,
      (day) => inWords(day, "de"),
    ),
  ],
  "a temperature, in Japanese": [
    DAYS + 1,
    walked(
      1,
      (day) => `<p>最高気温${roll(day, 30)}度</p>`,
      issue,
      (day) => inWords(day, "ja"),
    ),
  ],
  "a comic with a name": [DAYS + 1, walked(-1, (day) => `<img src="/strips/${hex(day)}.png">${ABOUT}`)],
  "a comic with a number": [DAYS + 1, walked(1, (day) => `<img src="/show.php?id=${day - FIRST}">`)],
  "a comic named for its date": [DAYS + 1, walked(-1, (day) => `<img src="/s/${iso(day)}.gif">`)],
  "a picture in a dated folder": [
    DAYS + 1,
    walked(-1, (day) => `<img src="/up/${iso(day).replaceAll("-", "/")}/${word(day)}.jpg?v=3">${ABOUT}`),
  ],
  "a numbered link to an outside site": [DAYS + 1, walked(1, (day) => links(`http://paper.test/read?story=${day}`))],
  "a link to an outside site": [DAYS + 1, walked(-1, (day) => links(`http://paper.test/${word(day)}`))],
  "a PDF named for its date": [2 * DAYS + 1, walked(-1, (day) => links(`/files/${iso(day)}.pdf`))],
  "a link to an issue named for its date": [2 * DAYS + 1, walked(1, (day) => links(`/issue/${iso(day)}`))],
  "numbered issues behind years, months and days": [686, indexed(1, 28, (day) => links(`/issue/${day}`))],
  "dated issues behind years, months and days": [1371, indexed(2, 28, (day) => links(`/issue?date=${iso(day)}`))],
  "a rate behind months that link to the month before": [
    421,
    (target) => {
      if (target === "/") return story(1) + links("/back/2022/8");
      const [year = 0, month = 0, day] = (target.match(/\d+/g) ?? []).map(Number);
      const before = month > 1 ? `/back/${year}/${month - 1}` : year > 2011 && `/back/${year - 1}/12`;
      return links(!day && before) + indexed(0, 2, rate)(target);
    },
  ],
  "a rate behind twelve years of months": [445, indexed(12, 2, rate)],
};

const form: Other = (target) => layout("Form", `<p>Fill this in for ${/\d[\d-]+/.exec(target)?.[0]}.</p>`);

/** Days without end in both directions. Nothing in their URLs or words says that they are empty. */
function endless(body: Day, other = form, start = () => FIRST): () => Site {
  return () => {
    let requests = 0;
    return (target) => {
      requests++;
      if (target === "/") return story(1) + links(`/daily/${iso(start())}`);
      if (!target.startsWith("/daily/")) return other(target);
      const day = dayIn(target);
      const beside = [day + 1, day - 1].map((next) => `<a href="/daily/${iso(next)}">${inWords(next)}</a>`);
      return layout(inWords(day), `${ABOUT}${body(day, requests)}<p>${beside.join(" | ")}</p>`);
    };
  };
}

const monthGrid: Day = (day) => {
  const first = day - dateOf(day).getUTCDate() + 1;
  const cells = range(35).map((n) => `<td>${dateOf(first - dateOf(first).getUTCDay() + n).getUTCDate()}`);
  return `<table>${range(5)
    .map((row) => `<tr>${cells.slice(row * 7, row * 7 + 7).join("")}`)
    .join("")}</table>`;
};
const dateNumbers: Day = (day) => `<p>Week ${Math.ceil(dayOfYear(day) / 7)}</p><p>${dayOfYear(day)} of 365</p>
  <p>${365 - dayOfYear(day)} left</p><p>Astronomers say ${day + 2440587.5}</p><p>Dzień ${day - 9000}</p>`;

/** Calendars whose days all differ, but not by anything of their own. */
export const CALENDARS: Record<string, () => Site> = {
  "days with links that echo the date": endless((day) =>
    links(`/add?on=${iso(day)}`, `/out/${iso(day)}.ics`, `/login?return=${encodeURIComponent(`/daily/${iso(day)}`)}`),
  ),
  "days with an echoing link of an unknown kind": endless((day) => links(`/vorschlag/${iso(day)}`)),
  "days with an echoing link that robots.txt blocks": endless((day) => links(`/cartoon/${iso(day)}`)),
  "days with links to share them": endless((day) =>
    links(`http://social.test/s?u=${encodeURIComponent(`http://site.test/daily/${iso(day)}`)}`),
  ),
  "days with a PDF that is missing": endless(
    (day) => links(`/files/${iso(day)}.pdf`),
    () => null,
  ),
  "days with a session id in a link": endless(
    (_, request) => links(`/help?s=${hex(request)}`),
    () => story(2),
  ),
  "days with their week, day of the year and Julian day": endless(dateNumbers),
  "days with the grid of their month": endless(monthGrid),
  "days that are known by a number": () => (target) =>
    layout(`Calendar, sheet ${numberIn(target)}`, `<p>Next is ${numberIn(target) + 1}</p>`) +
    links(`/calendar/${numberIn(target) + 1}`),
  "months in figures": () => (target) => {
    const [year = 2011, month = 1] = (target.match(/\d+/g) ?? []).map(Number);
    const next = `/m?y=${year + Number(month === 12)}&m=${(month % 12) + 1}`;
    return layout(`${month}.${year}`, `<p>Month ${month} of ${year}</p><a href="${next}">${(month % 12) + 1}</a>`);
  },
  "months that list their days, each with an echoing link": () => (target) => {
    if (target.startsWith("/vorschlag")) return form(target);
    const [year = 2011, month = 1, day] = (target.match(/\d+/g) ?? []).map(Number);
    const at = (months: number, n: number) => iso(Date.UTC(year, month - 1 + months, n) / DAY_MS);
    if (day) return layout(at(0, day), links(`/vorschlag/${at(0, day)}`));
    const beside = [-1, 1].map((step) => `/e/${at(step, 1).slice(0, 7)}`);
    return layout(at(0, 1).slice(0, 7), links(...beside, ...range(28).map((n) => `/e/${at(0, n + 1)}`)));
  },
  "days with a timer": endless((day, n) => `${timer(day, n)}<p>Страница создана за 0,0${roll(n, 900)} сек</p>`),
  "days with a counter": endless((_, n) => `<p>Odwiedzin: ${(52_000 + 7 * n + roll(n, 7)).toLocaleString("en")}</p>`),
  "days with a cache buster": endless((_, request) => `<img src="/top.jpg?v=${roll(request, 1e6)}">`),
  "days with a picture named for the date": endless((day) => `<img src="/sheet/${iso(day)}.png">`),
  "days with sunrise times": endless(
    (day) => `<p>Sunrise 6:${30 + seasonal(day)}, sunset 18.${40 - seasonal(day)}</p>
      <p>Daylight: 11 h ${30 + seasonal(day)} min</p><p>Moon ${Math.round(((day % 29.5) / 29.5) * 100)}%</p>`,
  ),
  "days with recurring events": endless(
    (day) =>
      `<p>Classes: ${day % 7 === 1 ? 2 : Number(day % 14 === 3)}</p>${day % 7 === 1 ? `<p>Yoga, 18:00, $5</p>${links(`/class/${day}`)}` : ""}`,
    () => story(3),
  ),
  "days that say they are empty, beside a random figure": endless(
    (_, n) => `<p>No events.</p><p>Lucky ${roll(n, 1e5)}`,
  ),
  "days with a made-up figure, also for the future": endless(rate, form, today),
};
