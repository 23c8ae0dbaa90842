// On a disk, a file's ending is its type.
import { pathOf } from "../../../parse/files/format.js";

/** The endings that go with a type. A file that has none of them gets the first. */
const BY_TYPE: readonly (readonly [type: RegExp, endings: string])[] = [
  [/^text\/html$|^application\/xhtml\+xml$/, "html"],
  [/^text\/css$/, "css"],
  [/^(?:text|application)\/(?:x-)?(?:java|ecma)script$/, "js mjs"],
  [/^image\/svg\+xml$/, "svg"],
  // A browser runs the scripts in any XML file, and loads its style sheets.
  [/[/+]xml$|^text\/xsl$/, "txt"],
  [/[/+]json$/, "json jsonld geojson webmanifest map ipynb"],
  [/^text\/(?:x-)?markdown$/, "md markdown mdx"],
  [/^text\/csv$/, "csv"],
  [/^text\/tab-separated-values$/, "tsv"],
  [/^text\/vtt$/, "vtt"],
  [/^image\/p?jpe?g$/, "jpg jpeg jfif"],
  [/^image\/(?:x-|a)?png$/, "png apng"],
  [/^image\/(?:x-icon|vnd\.microsoft\.icon|ico)$/, "ico cur"],
  [/^image\/tiff$/, "tiff tif"],
  [/[/-]woff2$/, "woff2"],
  [/[/-]woff$/, "woff woff2"],
  [/[/-](?:ttf|otf|sfnt|truetype|opentype)$/, "ttf otf ttc"],
  [/^application\/vnd\.ms-fontobject$/, "eot"],
  [/^audio\/mpeg$/, "mp3"],
  [/^audio\/(?:mp4|x-m4a)$/, "m4a mp4"],
  [/^video\/mp4$/, "mp4 m4v"],
  [/^video\/quicktime$/, "mov"],
  [/^(?:audio|video|application)\/ogg$/, "ogg oga ogv opus"],
  [/^application\/(?:x-)?pdf$/, "pdf"],
];
/** These name their own ending. */
const SUBTYPE = /^(?:image|audio|video)\/(?:x-)?(gif|webp|avif|bmp|jxl|heic|webm|wav|flac|aac)$/;
/** For a file of another type whose URL has no usable ending. */
const FALLBACKS: readonly (readonly [type: RegExp, ending: string])[] = [
  [/^text\//, "txt"],
  [/\/(?:x-)?zip(?:-compressed)?$/, "zip"],
  [/\/(?:x-)?gzip$/, "gz"],
  [/\/epub\+zip$/, "epub"],
  [/\/msword$/, "doc"],
  [/\.ms-excel$/, "xls"],
  [/\.wordprocessingml\.document$/, "docx"],
  [/\.spreadsheetml\.sheet$/, "xlsx"],
  [/\.presentationml\.presentation$/, "pptx"],
  [/\.opendocument\.text$/, "odt"],
  [/\.opendocument\.spreadsheet$/, "ods"],
];
/** What a browser would run, what a file manager acts on unasked, and what a server would run if it were given the folder. */
const ACTIVE =
  /htm|xml|xsl|svg|php|^(?:xht|xbl|xul|xsd|mht|eml|rss|rdf|atom|mml|hta|swf|lnk|url|scf|desktop|webloc|aspx?|ashx|jsp|cgi|cfm)$/;
const ENDING = /[^/]\.((?!\d+$)[a-z\d]{1,11})$/i;

/** In lower case, and empty if there is none. A number, as in `3.11`, is no ending. */
export function endingOf(name: string): string {
  return ENDING.exec(name)?.[1]?.toLowerCase() ?? "";
}

/** The URL's own ending counts only if the type allows it or says little, and never makes the file active. */
export function endingFor(url: string, contentType: string | null): string {
  const [own, type] = [endingOf(pathOf(url)), contentType ?? ""];
  const endings = (BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? SUBTYPE.exec(type)?.[1])?.split(" ");
  if (endings) return endings.find((ending) => ending === own) ?? endings[0] ?? "";
  if (own !== "" && !ACTIVE.test(own)) return own;
  return FALLBACKS.find(([pattern]) => pattern.test(type))?.[1] ?? "bin";
}
