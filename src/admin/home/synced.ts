import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { foldersOf, realPath } from "./any-path.js";

interface SyncedFolder {
  folder: string;
  service: string;
}

const ICLOUD = "iCloud Drive";

/** Each service with the names that it gives its folder, and the files that it keeps at the top of one with any name. */
const SERVICES: readonly { service: string; name?: RegExp; marker?: RegExp }[] = [
  // Not `.dropbox`, which is also the folder of its settings in the user's home.
  { service: "Dropbox", name: /^Dropbox(?: \(.+\))?$/, marker: /^\.dropbox\.cache$/ },
  { service: "OneDrive", name: /^OneDrive(?: - .+)?$/ },
  {
    service: "Google Drive",
    name: /^(?:Google Drive|My Drive)(?: \(.+\))?$/,
    marker: /^\.(?:tmp\.drive(?:up|down)load|shortcut-targets-by-id)$/,
  },
  { service: ICLOUD, name: /^iCloud ?Drive$/ },
  { service: "Nextcloud or ownCloud", name: /^(?:Nextcloud|ownCloud)$/, marker: /^\._?sync_(?:[\da-f]+|journal)\.db$/ },
  { service: "Syncthing", marker: /^\.stfolder$/ },
];

/** The nearest folder around a file that a cloud drive syncs, as far as that can be told without asking the drive. */
export function syncedFolderOf(file: string, home = homedir()): SyncedFolder | null {
  const path = realPath(file);
  for (const folder of foldersOf(path)) {
    const service = serviceOnMac(folder, home) ?? serviceOf(folder);
    // iCloud leaves out whatever has such a name.
    if (service && !(service === ICLOUD && /\.nosync(?:\/|$)/.test(path))) return { folder, service };
  }
  return null;
}

function serviceOnMac(folder: string, home: string): string | undefined {
  const name = basename(folder);
  // Such as GoogleDrive-ann@example.com or Box-Box.
  if (dirname(folder).endsWith("/Library/CloudStorage")) return name.split("-")[0];
  if (folder.endsWith("/Library/Mobile Documents")) return ICLOUD;
  // These two are synced where they lie, and the drive has a link to each. Once that is turned off, it has a folder there.
  const inDrive = join(home, "Library/Mobile Documents/com~apple~CloudDocs", name);
  return ["Desktop", "Documents"].includes(name) && realPath(inDrive) === folder ? ICLOUD : undefined;
}

function serviceOf(folder: string): string | undefined {
  const entries = entriesOf(folder);
  return SERVICES.find(
    ({ name, marker }) => name?.test(basename(folder)) || (marker && entries.some((entry) => marker.test(entry))),
  )?.service;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A user may have the right to enter a folder, and not to list it.
    return [];
  }
}
