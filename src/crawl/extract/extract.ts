import type { HTMLElement } from "node-html-parser";
import type { Body, Content, Headers } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import {
  documentOf,
  encodeGist,
  fingerprintOf,
  type Gist,
  gistOf,
  type Recipe,
} from "../../parse/content/page-content.js";
import { shortHash } from "../../parse/hash.js";
import { parsePage } from "../../parse/html/page.js";
import { type PageMarks, readMarks } from "../../policy/traps/marks.js";

/** Secrets, and what describes the transfer and not the stored body. */
const UNSTORED_HEADER =
  /cookie|auth|token|secret|session|csrf|api-?key|^(?:content-(?:encoding|length|md5|digest)|transfer-encoding|connection|keep-alive)$/;
const HEADERS_READ = ["content-type", "content-language", "x-robots-tag", "link", "refresh"];

/** The fingerprint of a response of a type that is not read. */
export const UNREAD = "unread";
const SHELL_CHARS = 30;

export interface ReadJob {
  url: string;
  headers: Headers;
  html: Uint8Array;
  agent: string;
  /** The digest of the stored version, if that can stand for a response that is the same. */
  knownDigest: string | null;
  wantsMarks: boolean;
  wantsAssets: boolean;
  /** Null if no gist is wanted, which saves reading the text. The stored HTML can give it later. */
  recipe: Recipe | null;
  store: Settings["store"];
  requireSelector: string | null;
}

export interface Reading {
  /** Its `body` is null until `body` here has been packed. */
  content: Content;
  /** With no bytes if they are those of the response, which then need not travel back from a worker. */
  body: (Omit<Body, "bytes"> & Partial<Body>) | null;
  /** To be followed. */
  links: string[];
  feeds: string[];
  assets: string[];
  otherLinks: number;
  marks: PageMarks | null;
  gist: Gist | null;
  lacksRequired: boolean;
  /** It has scripts and next to no text; null if its text was not read. */
  isShell: boolean | null;
}

/** Gives null if the page is the stored version over again. */
export function readHtml(job: ReadJob): Reading | null {
  const { url, headers, html: bytes, agent, recipe, requireSelector, wantsMarks } = job;
  const hash = shortHash(bytes);
  const digest = shortHash(hash + HEADERS_READ.map((name) => headers[name]).join("\n"));
  if (digest === job.knownDigest) return null;
  const response = { url, headers, bytes, agent, assets: job.wantsAssets, text: recipe !== null || wantsMarks };
  const page = parsePage(response);
  let document: HTMLElement | undefined;
  const tree = (): HTMLElement => (document ??= documentOf(response));
  const lacksRequired = requireSelector !== null && tree().querySelector(requireSelector) === null;
  const gist = recipe && gistOf(response, page, recipe, tree);
  const { title, description, language, canonical } = page;
  return {
    content: {
      title,
      description,
      language,
      canonical,
      fields: gist?.fields ?? null,
      fingerprint: gist ? fingerprintOf(gist) : "",
      recipe: recipe?.name ?? "",
      digest,
      headers: storedHeaders(headers),
      body: null,
    },
    body: job.store === "html" ? { hash, kind: "html" } : gist && textBody(gist, job.store),
    links: page.nofollow ? [] : page.links,
    feeds: page.nofollow ? [] : page.feeds,
    assets: page.assets,
    otherLinks: page.otherLinks,
    marks: wantsMarks ? readMarks(url, page) : null,
    gist,
    lacksRequired,
    isShell: response.text
      ? page.scripts > 0 &&
        page.blocks.length <= 4 &&
        page.blocks.filter((line) => !/javascript/i.test(line)).join().length < SHELL_CHARS
      : null,
  };
}

/** A response that is not HTML. With no gist, all there is to know is that it exists. */
export function readOther(headers: Headers, gist: Gist | null, recipe: Recipe, store: Settings["store"]): Reading {
  const content: Content = {
    title: gist?.title ?? null,
    description: null,
    language: null,
    canonical: null,
    fields: null,
    fingerprint: gist ? fingerprintOf(gist) : UNREAD,
    recipe: recipe.name,
    digest: "",
    headers: storedHeaders(headers),
    body: null,
  };
  const body = gist && textBody(gist, store);
  return {
    content,
    body,
    links: [],
    feeds: [],
    assets: [],
    otherLinks: 0,
    marks: null,
    gist,
    lacksRequired: false,
    isShell: null,
  };
}

function textBody(gist: Gist, store: Settings["store"]): Body | null {
  if (store === "none") return null;
  const bytes = encodeGist(gist);
  return { hash: shortHash(bytes), kind: "text", bytes };
}

function storedHeaders(headers: Headers): string {
  return JSON.stringify(
    headers,
    Object.keys(headers).filter((name) => !UNSTORED_HEADER.test(name)),
  );
}
