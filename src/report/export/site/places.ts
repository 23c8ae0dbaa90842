import { LinkResolver } from "../../../parse/html/link-resolver.js";
import { Routes } from "../../../parse/routes.js";
import { withoutRoute } from "../../../parse/url.js";
import { type Lookups, relativeAddress, splitFragment, type Target } from "../folder/targets.js";

export interface Inlined {
  bytes: Uint8Array;
  type: string;
}

/** The file that is being made. */
export interface Making {
  path: string;
  lookups: Lookups;
  routes: Routes;
  /** The bytes of a stored file, unless they are too many to take into another. */
  inline(target: Target): Inlined | null;
}

/** A document's URL, its `<base>` and the encoding that it came in. */
interface Origin {
  url: string;
  baseHref?: string | undefined;
  encoding?: string;
}

type Way =
  | { kind: "copy"; address: string }
  /** On the web, and not in the copy. */
  | { kind: "live"; address: string }
  /** It has another scheme, or is no URL. */
  | { kind: "other" };

const IS_DATA = /^\s*data:/i;

function dataUrlOf({ bytes, type }: Inlined): string {
  return `data:${/^[\w.+-]+\/[\w.+-]+$/.test(type) ? type : ""};base64,${Buffer.from(bytes).toString("base64")}`;
}

/** Says where the addresses of one document lead in the copy. */
export class Places {
  readonly #resolver: LinkResolver;
  /** Most links of a manual differ only in their fragments. */
  readonly #links = new Map<string, { url: string; local: string | null } | null>();

  constructor(
    readonly making: Making,
    readonly origin: Origin,
  ) {
    this.#resolver = new LinkResolver(origin.url, origin.baseHref, origin.encoding ?? "utf-8", making.routes);
  }

  link(written: string): Way {
    const hash = written.indexOf("#");
    const isRoute = hash >= 0 && /^#!?\//.test(written.slice(hash, hash + 3));
    if (hash === 0 && !isRoute && this.origin.baseHref === undefined) return { kind: "copy", address: written };
    const start = hash < 0 || isRoute ? written : written.slice(0, hash + 1);
    let found = this.#links.get(start);
    if (found === undefined) {
      const url = this.#resolver.resolve(start);
      const target = url === null ? null : this.making.lookups.link(url);
      this.#links.set(start, (found = url === null ? null : { url, local: target && this.#addressOf(target) }));
    }
    if (found === null) return { kind: "other" };
    const { url, local } = found;
    const whole = hash < 0 ? url : withoutRoute(url) + written.slice(hash).trimEnd();
    if (local === null) return { kind: "live", address: whole };
    return { kind: "copy", address: local + splitFragment(whole, this.making.routes).fragment };
  }

  /** The absolute URL, wherever it leads. */
  live(written: string): string | null {
    const url = this.#urlOf(written);
    return url && url + fragmentOf(written);
  }

  /** Null if it is not in the copy, and so must not be requested. */
  asset(written: string): string | null {
    if (IS_DATA.test(written)) return written;
    const url = this.#urlOf(written);
    const target = url === null ? null : this.making.lookups.asset(url);
    return target && this.#addressOf(target) + fragmentOf(written);
  }

  /** For what a browser requests with CORS, which no file on a disk passes. */
  dataUrl(written: string): string | null {
    if (IS_DATA.test(written)) return written;
    const file = this.inlined(written);
    return file && dataUrlOf(file) + fragmentOf(written);
  }

  inlined(written: string): (Inlined & Target) | null {
    const url = this.#urlOf(written);
    const target = url === null ? null : this.making.lookups.inlined(url);
    const file = target && this.making.inline(target);
    return file && { ...target, ...file };
  }

  isOwn(written: string): boolean {
    return this.#urlOf(written) === withoutRoute(this.origin.url);
  }

  #urlOf(written: string): string | null {
    const url = this.#resolver.resolve(written);
    return url && withoutRoute(url);
  }

  #addressOf({ path }: Target): string {
    return relativeAddress(this.making.path, path);
  }
}

/** Escaped, so that it can stand in a `srcset` or in CSS. */
export function fragmentOf(written: string): string {
  return URL.parse(splitFragment(written, Routes.NONE).fragment, "http://host/")?.hash ?? "";
}
