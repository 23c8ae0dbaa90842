// The words by which a calendar's trimmings are known. All are matched against lower-case text. A word that is missing
// here costs requests, up to a family's allowance; one too many can cost an archive.

const words = (list: string): string => `(?:${list.trim().split(/\s+/).join("|").replaceAll("~", " ")})`;
const whole = (list: string): string => `(?<!\\p{L})${words(list)}(?!\\p{L})`;

/** Classes of letters are slow to compile and most runs need none of these, so each waits for its first use. */
function pattern(...forms: string[]): Pick<RegExp, "test"> {
  let compiled: RegExp | undefined;
  return { test: (text) => (compiled ??= new RegExp(forms.join("|"), "u")).test(text) };
}

const NO = whole(
  "no (?<!\\d)0 keine? aucune? pas~d[e'’]? sin ningún nessun[ao]? non nenhum sem não geen inga ingen brak нет",
);
const EVENTS = words(`events? entries appointments meetings bookings termine? veranstaltung einträge [ée]v[éè]nement
  event[oi] evenement händelser wydarzeń событий мероприятий`);

/** A line by which a page says that its date has nothing. */
export const SAYS_EMPTY = pattern(
  `${NO} ?(?:(?!upcoming)\\p{L}+ ){0,2}${EVENTS}`,
  whole("nothing~(?:is~)?(?:here|on|today|planned|scheduled|found|to~show) (?:событий|мероприятий)~нет"),
  "(?:予定|イベント)はありません|[没暂][有无](?:活动|事件)",
);
export const CALENDAR = pattern(whole("cal [ck]alend\\p{L}+ agenda events? termine veranstaltungen whats-on"));
export const OF_PICTURES = pattern(
  whole("comics? strips? cartoons? [ap]p?otd apod (?:ph|f)otos? pictures? images? bild(?:er)? galler(?:y|ies)"),
);

const MEASURES = words("mm cm km kg mph hpa kwh mwh eur usd gbp chf jpy degrees grad");
/** What follows, or goes before, a figure that measures or prices something. */
export const UNIT_AFTER = pattern(`^ ?(?:[°℃℉\\p{Sc}]|${MEASURES}(?!\\p{L}))`);
export const UNIT_BEFORE = pattern(`(?:\\p{Sc}|${whole("eur usd gbp chf jpy")}) ?$`);

const SPANS = "days? weeks? months? years? tagen? wochen jours semaines días semanas giorni dagen дней дня";
const TIMES = "m?s µs secs? seconds? second[eio]s? sek\\p{L}* segundos? detik saniye másodperc сек\\p{L}* мс";
const SKY = words(`sunrise sunset dawn dusk daylight day~length length~of~(?:the~)?day moon lunar sonnenaufgang
  sonnenuntergang tageslänge mond(?!ay) lever~du~soleil coucher~du~soleil amanecer восход закат`);

/** What follows, or goes before, a figure that is about the request, the calendar or the sky. */
export const NOISE_AFTER = pattern(
  `^ ?${words(`${TIMES} [km]i?b (?:sql~|db~)?queries [ap]\\.?m uhr (?:\\p{L}+~)?online`)}(?!\\p{L})`,
  "^ ?(?:毫?秒|ミリ秒)|^% of (?:the )?(?:year|month)",
);
export const NOISE_BEFORE = pattern(
  `${whole(`(?:generated|rendered|loaded|served|executed|created|processed|built|made|generiert|erstellt|générée?)~[ie]n
    (?:load|render|execution|generation|page|query)(?:ing)?~time memory(?:~usage)? queries uptime online request session
    token id pid visitor visiteur visitante посетитель jd mjd julian(?:~da(?:y|te))?`)}(?: number| no\\.?| nr\\.?)?[ :#№]*$`,
  `(?<!\\p{L})${SKY}(?:(?!\\. )[^,;|])*$`,
);
/** The same for whole numbers only, since "Rate of the day 1.08" counts no days. */
export const COUNT_AFTER = pattern(`^ ?${words(SPANS)}(?!\\p{L})`);
export const COUNT_BEFORE = pattern(
  `(?<!(?:the|this|that|per|a) )${whole("day week wk quarter tag woche kw jour semaine día semana settimana день неделя")}` +
    "(?: number:?| no\\.| of (?:the )?year:?)? ?#?$",
);
/** A line that may hold a count of requests. A museum's visitors are told from those by how they change. */
export const MAY_COUNT_REQUESTS = pattern(
  words("visit views? hits count besuch zugriff aufruf bezoek besök odwiedz návštěv посе просмотр 访问 アクセス 방문"),
);

/** An address that does something with a date, and shows nothing of it. */
export const ACTION = pattern(
  whole(`add(?:event)? create new[-_]?event new(?![-_]) edit submit booking reserve rsvp print(?:able|view)?(?![-_]edition)
    drucken imprimer export
    [iv]cal(?:endar)? ics vcs webcal rss atom feed subscribe remind(?:er)? log[-_]?(?:in|on|out) sign[-_]?(?:in|up)
    auth cart sharer? sharearticle intent tweet click tracking ads? validator`),
  "[?&](?:return|redirect|back|next|continue|came_from|destination)\\w*=",
);
/** A picture that belongs to the site and not to the page. */
export const DECORATION = pattern(
  whole(
    "logos? icons? banners? header spacer pixel beacon track(?:er|ing)? counter captcha qr(?:code)? ads? avatars? moon",
  ),
);
