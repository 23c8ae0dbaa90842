import type { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import tls from "node:tls";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { UsageError } from "../../model/errors.js";
import { readUserFile } from "../../system/user-file.js";
import { readCertificates } from "./certificates.js";

/** Reading the keychain of macOS can take many seconds, for which it would hold up every request. */
const READ_SYSTEM = `require("node:worker_threads").parentPort.postMessage(require("node:tls").getCACertificates("system"))`;

/** The authorities that a fetcher trusts. Certificates are passed about as PEM. */
export class Trust {
  /** If given, it takes the place of Node's authorities and the system's. */
  readonly #only: string | undefined;
  readonly #own: string;
  #system = "";
  #readingSystem: Promise<void> | undefined;
  #authorities: X509Certificate[] | undefined;
  /** By the intermediates in them. Those of one site stay out of the chains of another. */
  readonly #contexts = new LRUCache<string, tls.SecureContext>({ max: 64 });

  /** Throws a UsageError if the file is unusable. */
  constructor(only: string | undefined, caFile: string | undefined) {
    this.#only = only;
    this.#own = caFile === undefined ? "" : readCaFile(caFile);
  }

  get hasSystem(): boolean {
    return this.#system !== "";
  }

  get authorities(): readonly X509Certificate[] {
    const usual = () => this.#only || [...tls.rootCertificates, extraAuthorities()].join("\n");
    return (this.#authorities ??= readCertificates(
      Buffer.from(`${usual()}\n${this.#own}${this.#system}`),
    ).certificates);
  }

  /** Adds the system's authorities, where Node can read them. Few crawls need them, so that waits for one that does. */
  async addSystem(): Promise<void> {
    if (this.#only || !("getCACertificates" in tls)) return;
    await (this.#readingSystem ??= systemAuthorities().then((system) => {
      this.#system = system;
      this.#authorities = undefined;
      this.#contexts.clear();
    }));
  }

  /** OpenSSL ends a chain only at a root, and verifies all below that. So `intermediates` must hold no root. */
  context(intermediates: string): tls.SecureContext {
    const context = this.#contexts.get(intermediates) ?? this.#contextWith(this.#own + this.#system + intermediates);
    this.#contexts.set(intermediates, context);
    return context;
  }

  #contextWith(more: string): tls.SecureContext {
    const made = tls.createSecureContext({ ca: this.#only });
    if (more === "") return made;
    // To list the usual ones in `ca` would lose those of a Node that uses OpenSSL's store, as Debian's does.
    const store = made.context as { addCACert(pem: string): void };
    store.addCACert(more);
    // Node 20 drops these from a store that is added to.
    if (!this.#only) store.addCACert(extraAuthorities());
    return made;
  }
}

function readCaFile(path: string): string {
  const { certificates, damaged } = readCertificates(readUserFile(path, "ca-file"));
  if (damaged === 0 && certificates.length > 0) return certificates.join("");
  const problem = damaged > 0 ? "has a damaged certificate" : "holds no certificate";
  throw new UsageError(`the ca-file ${path} ${problem}; export the authority's certificate as PEM, DER or PKCS #7`);
}

function extraAuthorities(): string {
  try {
    return readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? "", "latin1");
  } catch {
    // None is named, or Node has warned of it.
    return "";
  }
}

/** None if they cannot be read, which leaves the request with the error that it had. */
async function systemAuthorities(): Promise<string> {
  try {
    const [certificates] = (await once(new Worker(READ_SYSTEM, { eval: true, execArgv: [] }), "message")) as [string[]];
    return [...new Set(certificates)].map((pem) => `${pem}\n`).join("");
  } catch {
    return "";
  }
}
