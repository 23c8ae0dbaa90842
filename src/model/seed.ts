export interface SeedSpec {
  url: string;
  priority: number | null;
  /** Infinity for never. */
  everyMs: number | null;
  /** What a digest calls its site, from the `name` column of a seed file. */
  name?: string | null;
}

/** A URL that gives the crawl its scope: a seed, or the target of a seed's redirect. */
export interface Root extends SeedSpec {
  /** The seed that redirected here; null for a seed itself. */
  via: string | null;
}

/** How far a seed's scope reaches, and so which URLs must be looked at again when it comes or goes. */
export type SeedReach = "folder" | "host" | "domain";
