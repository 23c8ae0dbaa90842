import { type Machine, pathsOf, searchPathOf } from "./machine.js";

/** How a job starts crawlite, and what its user has to know of upgrades. */
interface Program {
  argv: string[];
  variables: Record<string, string>;
  notes: string[];
}

/** A path that an upgrade will take away: it has a version, a snap's revision, or the hash of Nix's store or npx's cache. */
const VERSIONED = /[\\/@-]v?\d+\.\d+\.\d+|\/snap\/[^/]+\/x?\d+\/|^\/nix\/store\/|[\\/]_npx[\\/]/;
/** Volta keeps every version that it has fetched, and its shim would follow the default to another major version. */
const KEPT = /volta[\\/]tools[\\/]image[\\/]/i;

/** The links that installers keep pointing at what they installed last. */
const LINKS: [installed: RegExp, link: string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"], // Homebrew
  [/(\/snap\/[^/]+)\/x?\d+\//, "$1/current/"],
  [/(installs[\\/][^\\/]+[\\/]\d+)\.\d+\.\d+/, "$1"], // mise
  [/node-versions([\\/])v[\d.]+[\\/]installation/, "aliases$1default"], // fnm
  [/node_modules[\\/]\.pnpm[\\/]crawlite@[^\\/]+[\\/]/, ""],
];
/** The links that stay within one major version of Node. A snap keeps to its channel. */
const ONE_MAJOR = /\/opt\/node@\d+\/|\/snap\/|installs[\\/]node[\\/]\d+[\\/]/;

const NVM = /^(?<root>.*)\/versions\/node\/v(?<major>\d+)\.[\d.]+\/bin\/node$/;
/** asdf and nodenv have no links, and a shim in their place. */
const SHIMMED = /\/(?:installs\/nodejs|versions)\/[\d.]+\/bin\/node$/;

const lasts = (path: string): boolean => !VERSIONED.test(path) || KEPT.test(path);

/** A lasting path to the same file, from the installers' links and then from `others`. */
function lastingPath(path: string, machine: Machine, others: string[] = []): string | undefined {
  const links = LINKS.map(([installed, link]) => path.replace(installed, link));
  const file = machine.realPath(path);
  return [path, ...links, ...others].find((each) => lasts(each) && machine.realPath(each) === file);
}

function lastingNode(node: string, machine: Machine): Program | null {
  const paths = pathsOf(machine);
  const { root, major } = NVM.exec(node)?.groups ?? {};
  if (major && machine.realPath(`${root}/nvm-exec`))
    return { argv: [`${root}/nvm-exec`, "node"], variables: { NODE_VERSION: major }, notes: [] };

  const onPath = searchPathOf(machine).map((folder) => paths.join(folder, paths.basename(node)));
  const shim = node.replace(SHIMMED, "/shims/node");
  const path = lastingPath(node, machine, onPath) ?? (shim !== node && machine.realPath(shim) ? shim : null);
  if (path === null) return null;
  const rebuild = `The job starts ${path}, which follows upgrades. After one to another major version of Node, run this in crawlite's folder: npm rebuild better-sqlite3`;
  return { argv: [path], variables: {}, notes: path === node || ONE_MAJOR.test(path) ? [] : [rebuild] };
}

/** `node` and `bin` are the real paths of Node and of the command. */
export function programOf(node: string, bin: string, machine: Machine): Program {
  const paths = pathsOf(machine);
  const nodeFolder = paths.dirname(node).replace(/[\\/]bin$/, "") + paths.sep;
  // A link would move on to a Node that has no crawlite, and so end the job sooner than the version's removal does.
  if (!lasts(node) && bin.startsWith(nodeFolder)) {
    const note = `crawlite is installed inside ${nodeFolder}, so the job stops working when that Node is removed. After an upgrade, install crawlite and run schedule again.`;
    return { argv: [node, bin], variables: {}, notes: [note] };
  }

  const unlasting = (path: string): string =>
    `The job names ${path}, which an upgrade may remove, and no lasting path leads there. Run schedule again after one.`;
  const { argv, variables, notes } = lastingNode(node, machine) ?? {
    argv: [node],
    variables: {},
    notes: [unlasting(node)],
  };
  const command = lastingPath(bin, machine);
  return { argv: [...argv, command ?? bin], variables, notes: command ? notes : [...notes, unlasting(bin)] };
}
