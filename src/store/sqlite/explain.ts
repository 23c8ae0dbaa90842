import { codeOf, CrawliteError, DiskFullError, messageOf, StoreError } from "../../model/errors.js";

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith("SQLITE_BUSY");
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|IOERR_(?:SHORT_)?READ|IOERR_CORRUPTFS)/.test(codeOf(error));
}

const RESCUE = "Run `crawlite recover --to FILE` to save what can be read, or `crawlite restore BACKUP`.";

/** Puts a SQLite or file system error in a user's terms. Any other error is a fault of ours, and passes through. */
export function explain(error: unknown, name: string): unknown {
  if (error instanceof CrawliteError) return error;
  const code = codeOf(error);
  const options = { cause: error };
  if (/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|FSYNC|TRUNCATE)|ENOSPC|EDQUOT|EFBIG)$/.test(code)) {
    return new DiskFullError(`no disk space left to write ${name} (${code}). Free some and run again.`, options);
  }
  if (code === "SQLITE_NOTADB") {
    return new StoreError(
      `${name} is not a database, and was left alone. Name a different file with --db. If it was a crawl, its start is damaged. ${RESCUE}`,
      options,
    );
  }
  if (isDamage(error)) return new StoreError(`${name} is damaged (${messageOf(error)}). ${RESCUE}`, options);
  if (isBusy(error)) return new StoreError(`${name} is kept locked by another program. Close that one.`, options);
  if (
    /^(SQLITE_(CANTOPEN|READONLY|PERM|IOERR)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|EISDIR|ENOENT|ENAMETOOLONG)/.test(code)
  ) {
    return new StoreError(`cannot write ${name} (${messageOf(error)}). Check the file and its folder.`, options);
  }
  return error;
}
