import { hashText } from "../../parse/hash.js";
import { dateWords, HAS_YEAR, namesDate } from "./dates.js";
import { findDate } from "./page-date.js";
import { eachWord } from "./words.js";

/** What the address of a link or a picture says beside a date. */
export interface Address {
  /** Decoded, and in lower case. */
  text: string;
  /** The same for two addresses that differ only in a date, in the page's own numbers or in a cache buster. */
  mark: number;
  /** It names a date, or repeats a number from the page's URL. */
  echoes: boolean;
  /** It holds a plain number that is no echo, as `/issue/17` does. */
  isNumbered: boolean;
  isDocument: boolean;
}

const ADDRESS_CHARS = 400;
const DOCUMENT =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|epub|djvu|csv|txt|zip|gz|mp[34]|m4a|ogg|jpe?g|png|gif|webp|tiff?)$/;
const PICTURE = /\.(?:jpe?g|png|gif|webp|avif|svg)$/;
/** Parameters that say which thing is meant, and those that may be a cache buster, a session or a campaign. */
const NAMING = /^(?:id|n[or]?|num|p|file|img|src|url|name)=/;
const PASSING =
  /^(?:\w?\w|_\w*|\w*(?:sid|sess|token|nonce|clid|click|cache|bust|rand|rnd|stamp)\w*|(?:utm|ref|sig|exp|time)\w*|ver(?:sion)?|rev|ord|hash|key|[uc]id|seed)=|^[^=]*$/;
const SHORT_DATE = /^\d\d(?:0[1-9]|1[0-2])[0-3]\d$/;
/** A year and month, a whole date, or a timestamp. */
const LONG_DATE = /^(?:(?:1[89]|2[01])\d\d[01]\d(?:\d\d)?|[12]\d{9}(?:\d{3})?)$/;

export function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `isEcho` tells the numbers that the page's date or URL accounts for. */
export function readAddress(address: string, isEcho: (value: number) => boolean): Address {
  const text = decode(address.slice(0, ADDRESS_CHARS)).toLowerCase();
  // The port is no number of the thing's.
  const [path = "", query = ""] = text.replace(/^(\w+:\/\/[^/]*?):\d+/, "$1").split(/[?#]/, 2);
  const parameters = query.split(/&(?:amp;)?/).filter((pair) => namesThing(pair, path));
  const name = [path.replace(/;.*/, ""), ...parameters].join(" ");
  const hostLength = /^\w+:\/\/[^/]*/.exec(name)?.[0].length ?? 0;
  const target = name.slice(hostLength);
  const hasDate = namesDate(target) || (HAS_YEAR.test(target) && findDate(target) !== null) || namesMonth(target);

  let mark = hashText(name.slice(0, hostLength));
  let [echoes, isNumbered, hasToken] = [hasDate, false, false];
  for (const word of target.match(/[\p{L}\d]+/gu) ?? []) {
    if (/\d\D+\d/.test(word) && !/^\d+t\d+z?$/.test(word)) {
      hasToken = true;
      mark = hashText(word, mark);
      continue;
    }
    for (const part of word.match(/\d+|\D+/g) ?? []) {
      const isNumber = /^\d/.test(part);
      if (!isNumber) {
        if (!(hasDate && isDateWord(part))) mark = hashText(part, mark);
      } else if (isDatePart(part, hasDate) || isEcho(Number(part))) echoes = true;
      else {
        isNumbered ||= part.length <= 6;
        mark = hashText(part, mark);
      }
    }
  }
  return {
    text,
    mark,
    echoes,
    isNumbered: isNumbered && !hasToken,
    isDocument: [path, ...parameters].some((part) => DOCUMENT.test(part)),
  };
}

function namesThing(parameter: string, path: string): boolean {
  if (NAMING.test(parameter) || (path.endsWith("/watch") && parameter.startsWith("v="))) return true;
  return !PICTURE.test(path) && !PASSING.test(parameter);
}

function isDatePart(digits: string, hasDate: boolean): boolean {
  return (
    LONG_DATE.test(digits) || SHORT_DATE.test(digits) || (hasDate && (digits.length <= 2 || HAS_YEAR.test(digits)))
  );
}

/** As in `/wiki/march_4` and `/on/03-04`, which have no year. */
function namesMonth(target: string): boolean {
  const [, before, after] = /(\p{L}{3,})[-_ ]\d\d?(?!\d)|(?<!\d)\d\d?[-_ ](\p{L}{3,})/u.exec(target) ?? [];
  return isDateWord(before ?? after ?? "") || /(?<!\d)[0-3]\d[-/][0-3]\d(?!\d)/.test(target);
}

function isDateWord(text: string): boolean {
  let found = false;
  eachWord(text, (word) => {
    found ||= dateWords().has(word);
  });
  return found;
}
