import type { Body, Content, Headers } from "../model.js";
import { shortHash } from "../parse/hash.js";
import { parsePage } from "../parse/page.js";
import { type PageMarks, readMarks } from "../policy/traps/marks.js";
import type { Settings } from "../settings.js";

/** Changes whenever a release takes fingerprints in another way. */
const RECIPE = "1";
/** Secrets, and what describes the transfer and not the stored body. */
const UNSTORED_HEADER =
  /^(?:set-cookie2?|(?:proxy-)?auth.*|content-(?:encoding|length)|transfer-encoding|connection|keep-alive)$/;
const HEADERS_READ = ["content-type", "content-language", "x-robots-tag", "link", "refresh"];

export interface ReadJob {
  url: string;
  headers: Headers;
  html: Uint8Array;
  agent: string;
  /** The digest of the stored version, if that can stand for a response that is the same. */
  knownDigest: string | null;
  wantsMarks: boolean;
  wantsText: boolean;
}

export interface Reading {
  /** Its `body` is null until `body` here has been packed. */
  content: Content;
  /** With no bytes if they are those of the response, which then need not travel back from a worker. */
  body: (Omit<Body, "bytes"> & Partial<Body>) | null;
  /** To be followed. */
  links: string[];
  feeds: string[];
  otherLinks: number;
  marks: PageMarks | null;
  text: string | null;
}

/** Names what a run takes from a response, so that a page is read afresh when a later run wants more. */
export function captureOf(settings: Settings): string {
  return settings.feeds ? RECIPE : `${RECIPE} no-feeds`;
}

/** Reads and fingerprints a page. Gives null if it is the stored version over again. */
export function readHtml({ url, headers, html, agent, knownDigest, wantsMarks, wantsText }: ReadJob): Reading | null {
  const hash = shortHash(html);
  const digest = shortHash(hash + HEADERS_READ.map((name) => headers[name]).join("\n"));
  if (digest === knownDigest) return null;
  const page = parsePage({ url, headers, bytes: html, agent, text: wantsText || wantsMarks });
  const { title, description, language, canonical } = page;
  return {
    content: {
      title,
      description,
      language,
      canonical,
      fields: null,
      fingerprint: wantsText ? shortHash(`${title ?? ""}\n${page.mainBlocks.join("\n")}`) : "",
      recipe: wantsText ? RECIPE : "",
      digest,
      headers: storedHeaders(headers),
      body: null,
    },
    body: { hash, kind: "html" },
    links: page.nofollow ? [] : page.links,
    feeds: page.nofollow ? [] : page.feeds,
    otherLinks: page.otherLinks,
    marks: wantsMarks ? readMarks(url, page) : null,
    text: wantsText ? page.blocks.join("\n") : null,
  };
}

/** A response of a type that is not read: all there is to know is that it exists. */
export function unreadContent(headers: Headers): Reading {
  const nothing = { title: null, description: null, language: null, canonical: null, fields: null, body: null };
  const content = { ...nothing, fingerprint: "", recipe: RECIPE, digest: "", headers: storedHeaders(headers) };
  return { content, body: null, links: [], feeds: [], otherLinks: 0, marks: null, text: null };
}

function storedHeaders(headers: Headers): string {
  return JSON.stringify(
    headers,
    Object.keys(headers).filter((name) => !UNSTORED_HEADER.test(name)),
  );
}
