// What to put in front of the index of URLs: nothing, a Bloom filter, or a cache of recent URLs.
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SeenCache } from "../../dist/crawl/commit/seen-cache.js";
import { shortHash } from "../../dist/parse/hash.js";
import { printTable } from "./measure.mjs";
import { seededRandom } from "./site.mjs";

const PAGES = 20_000;
const urlOf = (n) => `https://site.test/articles/${n}/a-title`;

/** Ten bits and seven probes for each key, which gives 1% false positives. */
class Bloom {
  constructor(keys) {
    this.bits = new Uint8Array(Math.ceil((keys * 10) / 8));
  }

  /** Adds the key, and says whether it may have been there. */
  add(key) {
    let [a, b, had] = [0, 0, true];
    for (let at = 0; at < 10; at++) {
      a = Math.imul(a ^ key.charCodeAt(at), 0x01000193);
      b = Math.imul(b ^ key.charCodeAt(at + 10), 0x01000193);
    }
    for (let probe = 0; probe < 7; probe++) {
      const bit = ((a + probe * b) >>> 0) % (this.bits.length * 8);
      had &&= (this.bits[bit >>> 3] & (1 << (bit & 7))) !== 0;
      this.bits[bit >>> 3] |= 1 << (bit & 7);
    }
    return had;
  }
}

/** A page's links: 20 of the navigation, 15 to pages found lately, 4 to any known page and 1 to a new one. */
function* pagesOfLinks(size) {
  const random = seededRandom(4);
  for (let known = size; known < size + PAGES; known++) {
    const some = (count, pick) => Array.from({ length: count }, (_, n) => urlOf(pick(n)));
    yield [
      ...some(20, (n) => n),
      ...some(15, () => known - 1 - Math.floor(random() * 5000)),
      ...some(4, () => Math.floor(random() * known)),
      urlOf(known),
    ];
  }
}

/** Each gives a function from a URL to its id. None trusts anything but the index to say that a URL is known. */
const FRONTS = {
  "the index alone":
    ({ find, add }) =>
    (url) => {
      const key = shortHash(url);
      return find.get(key) ?? add(key);
    },
  "a Bloom filter": ({ db, find, add, size }) => {
    const filter = new Bloom(size + PAGES);
    for (const key of db.prepare("SELECT key FROM url").pluck().iterate()) filter.add(key);
    return (url) => {
      const key = shortHash(url);
      return (filter.add(key) ? find.get(key) : undefined) ?? add(key);
    };
  },
  "a cache of recent URLs": (parts) => {
    const [recent, ask] = [new SeenCache(), FRONTS["the index alone"](parts)];
    return (url) => {
      if (!recent.get(url)) recent.set(url, { id: ask(url), depth: 0, marks: 0, settled: true });
      return recent.get(url).id;
    };
  },
};

export function dedup({ scratch }) {
  const rows = [["", "known URLs", "start, s", "us a link"]];
  for (const size of [1_000_000, 10_000_000]) {
    const db = new Sqlite(join(scratch, `${size}.db`));
    db.function("key_of", (n) => shortHash(urlOf(n)));
    db.exec(`PRAGMA cache_size = -8192; CREATE TABLE url (id INTEGER PRIMARY KEY, key TEXT NOT NULL);
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${size}) INSERT INTO url SELECT i, key_of(i) FROM n;
      CREATE UNIQUE INDEX url_key ON url (key)`);
    const insert = db.prepare("INSERT INTO url (key) VALUES (?)");
    const find = db.prepare("SELECT id FROM url WHERE key = ?").pluck();
    for (const [name, open] of Object.entries(FRONTS)) {
      db.exec("BEGIN");
      const startedAt = performance.now();
      const idOf = open({ db, size, find, add: (key) => insert.run(key).lastInsertRowid });
      const startMs = performance.now() - startedAt;
      let ms = 0;
      for (const links of pagesOfLinks(size)) {
        const before = performance.now();
        const ids = links.map(idOf);
        ms += performance.now() - before;
        if (urlOf(ids.at(-1)) !== links.at(-1)) throw new Error(`${name} lost ${links.at(-1)}`);
      }
      db.exec("ROLLBACK");
      rows.push([
        name,
        size.toLocaleString("en"),
        (startMs / 1000).toFixed(1),
        ((1000 * ms) / (40 * PAGES)).toFixed(1),
      ]);
    }
    db.close();
  }
  printTable("Finding the id of each link", rows);
}
