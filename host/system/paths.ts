// Following a path through directories and links, for the file systems that a sandbox is made of.
import { SystemError } from "./errors.ts";
import { FileMode, type Path, pathFromBytes } from "./platform.ts";

const MAX_LINKS = 40;
export const MAX_NAME_SIZE = 255;
export const MAX_PATH_SIZE = 4096;
/** With those of the links on the way. It bounds the time of one call. */
const MAX_NAMES = 512;

export interface Tree<Entry> {
  root: Entry;
  child(directory: Entry, name: Path): Entry | undefined;
  typeOf(entry: Entry): FileMode;
  targetOf(link: Entry): Path;
}

export interface Place<Entry> {
  directory: Entry;
  /** Empty if the path is the root or ends in `.` or `..`, in which case `entry` is `directory`. */
  name: Path;
  entry: Entry | undefined;
  /** The path ended in a slash. */
  needsDirectory: boolean;
}

export function pathFromText(text: string): Path {
  return pathFromBytes(new TextEncoder().encode(text));
}

export function namesIn(path: Path): Path[] {
  return path.split("/").filter(Boolean);
}

export function absolutePath(path: Path, files: { workingDirectory(): Path }): Path {
  if (!path) throw new SystemError("ENOENT");
  if (path.includes("\0")) throw new SystemError("EINVAL");
  return path.startsWith("/") ? path : `${files.workingDirectory()}/${path}`;
}

/** Follows an absolute path. `..` and the targets of links are read within the tree, so nothing leads out of it. */
export function findPlace<Entry>(tree: Tree<Entry>, path: Path, followsLastLink: boolean): Place<Entry> {
  const rest = namesIn(path).reverse();
  const trail = [tree.root];
  let needsDirectory = path.endsWith("/");
  for (let links = 0, names = 0; rest.length; names++) {
    const name = rest.pop()!;
    if (name.length > MAX_NAME_SIZE || names === MAX_NAMES) throw new SystemError("ENAMETOOLONG");
    if (name === ".." && trail.length > 1) trail.pop();
    if (name === "." || name === "..") continue;
    const directory = trail.at(-1)!;
    const entry = tree.child(directory, name);
    const type = entry && tree.typeOf(entry);
    const isLast = !rest.length;
    if (type === FileMode.Link && (!isLast || followsLastLink || needsDirectory)) {
      if (++links > MAX_LINKS) throw new SystemError("ELOOP");
      const target = tree.targetOf(entry!);
      if (target.startsWith("/")) trail.length = 1;
      needsDirectory ||= isLast && target.endsWith("/");
      rest.push(...namesIn(target).reverse());
      continue;
    }
    if (entry && type !== FileMode.Directory && (!isLast || needsDirectory)) throw new SystemError("ENOTDIR");
    if (isLast) return { directory, name, entry, needsDirectory };
    if (!entry) throw new SystemError("ENOENT");
    trail.push(entry);
  }
  const directory = trail.at(-1)!;
  return { directory, name: "", entry: directory, needsDirectory };
}
