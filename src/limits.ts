/** Fixed limits on what a site may send. docs/limits.md gives the reason for each. */
export const LIMITS = {
  headerBytes: 256 * 1024,
  urlLength: 8192,
  linksPerPage: 100_000,
  srcdocFrames: 100,
  srcdocNesting: 3,
  redirectHops: 20,
  robotsBytes: 512 * 1024,
  robotsRedirectHops: 5,
  listingBytes: 50 * 1024 * 1024,
  listingEntries: 100_000,
  listingNesting: 5,
  feedsPerOrigin: 100,
  cookiesPerDomain: 180,
} as const;
