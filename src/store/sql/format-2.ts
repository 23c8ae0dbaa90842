/** In format 1 an error starts with its kind, or is nothing but that. This list is of that time, and does not grow. */
const KINDS_1 =
  "dns connect tls proxy timeout reset protocol decode too-large private-address redirect robots busy pdf require-selector";
const BY_PREFIX = KINDS_1.split(" ").map((kind) => `WHEN error || ':' LIKE '${kind}:%' THEN '${kind}'`);
const KIND_OF_ERROR = `CASE WHEN error LIKE 'HTTP %' THEN 'http' WHEN error LIKE 'stand-in:%' THEN 'placeholder'
  ${BY_PREFIX.join(" ")} END`;

/**
 * The step from format 1, in SQLite's words, from which PostgreSQL's is derived. It may be edited until it is released.
 * A new column rewrites no row, and each update of `crawled` finds its few rows through an index.
 */
export const FORMAT_2 = `
ALTER TABLE crawled ADD error_kind TEXT;
ALTER TABLE checked ADD error_kind TEXT;
ALTER TABLE origin ADD error_kind TEXT;
UPDATE crawled SET error_kind = ${KIND_OF_ERROR} WHERE state IN ('missing', 'failed') AND error IS NOT NULL;
UPDATE checked SET error_kind = ${KIND_OF_ERROR} WHERE error IS NOT NULL;
UPDATE origin SET error_kind = ${KIND_OF_ERROR} WHERE error IS NOT NULL;
`;
