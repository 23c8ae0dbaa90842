import { existsSync } from "node:fs";
import { foldersOf, inRealFolder, isSamePath, namesBelow, realPath, rebased, systemOf } from "./any-path.js";
import { haveSameBytes, isFile, type KnownFile } from "./known-files.js";

/** A database's path without symbolic links, and as it was named if that differs. Either may lead to its files. */
export type Home = readonly string[];

export interface Journey {
  /** Null for a crawl that has not recorded it: one of an earlier release, or from a server. */
  before: Home | null;
  now: Home;
}

/** A folder that was moved or copied with the database in it. */
interface Move {
  from: string;
  to: string;
  /** Where the database lay, if it has kept its place in the folder. */
  formerDb: string;
}

/** The crawl's folder, by the first of its files that has come along with the database. Null if none has. */
export function findMove(files: readonly KnownFile[], journey: Journey): Move | null {
  for (const file of files) {
    for (const { move, path } of candidates(file, journey.now)) {
      if (hasComeAlong(file, path, move, journey.before)) return move;
    }
  }
  return null;
}

/** Where a file is to be looked for after a move. */
export function pathAfter(move: Move, file: KnownFile, { now }: Journey): string {
  const inside = pathInside(move, file.path);
  if (inside !== null) {
    // What was deleted from a copy is missing, and the original's must not stand in for it.
    const isDeleted = existsSync(move.formerDb) && existsSync(systemOf(inside).dirname(inside));
    return existsSync(inside) || isDeleted || !existsSync(file.path) ? inside : file.path;
  }
  // A file further out has come along if a wider folder was taken, such as a whole home.
  for (const { move: wider, path } of candidates(file, now)) {
    const isAlike = isSamePath(wider.formerDb, move.formerDb);
    if (existsSync(file.path) ? isAlike && haveSameBytes(file.path, path) : isAlike || file.resembles(path))
      return path;
  }
  return file.path;
}

/** Null for a path that was not in the folder. */
function pathInside({ from, to }: Move, path: string): string | null {
  const names = namesBelow(from, path) ?? namesBelow(realPath(from), inRealFolder(path));
  return names && systemOf(to).join(to, ...names);
}

/** The files of this name around the database, each with the move that would have put it there. The nearest come first. */
function* candidates(file: KnownFile, now: Home): Generator<{ move: Move; path: string }> {
  const real = inRealFolder(file.path);
  for (const db of now) {
    for (const to of foldersOf(db)) {
      for (const from of foldersOf(file.path).reverse()) {
        const path = rebased(file.path, from, to);
        if (!isFile(path) || isSamePath(inRealFolder(path), real) || file.accepts?.(path) === false) continue;
        yield { move: { from, to, formerDb: rebased(db, to, from) }, path };
      }
      if (namesBelow(realPath(to), real)) break;
    }
  }
}

/**
 * A backup or a database that was moved alone may come to lie beside another crawl's file of the same name, so the name
 * is never enough. Nor can the content be required, since a folder is often copied in order to edit it.
 */
function hasComeAlong(file: KnownFile, path: string, { from, to, formerDb }: Move, before: Home | null): boolean {
  const hasKeptPlace = before?.some((db) => isSamePath(db, formerDb) || isSamePath(db, realPath(formerDb)));
  if (!existsSync(file.path)) return hasKeptPlace || file.resembles(path);
  const isCopy = isFile(formerDb);
  if (isCopy && hasKeptPlace !== false) return true;
  // The file still lies beside the database, where it always was.
  if (namesBelow(to, file.path)) return false;
  if ((isCopy || hasKeptPlace) && file.resembles(path)) return true;
  const wasInFolder = before?.some((db) => namesBelow(from, db)) ?? existsSync(systemOf(from).dirname(formerDb));
  return wasInFolder && haveSameBytes(file.path, path);
}
