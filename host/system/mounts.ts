// Folders of another file system, shown at places in a sandbox's own.
//
// Every path is followed here, one name at a time, in the sandbox's view of things. So `..` at the top of a mount leads
// back into the sandbox, a link is read as the sandbox would read it, and the other file system is only ever given
// paths that lie in the folder and have no link on the way.
import { errorCodeOf, SystemError } from "./errors.ts";
import type { MemoryFiles } from "./memory-files.ts";
import { absolutePath, findPlace, namesIn, type Tree } from "./paths.ts";
import {
  type Capacity,
  FileMode,
  type FileStatus,
  type FileSystem,
  fileTypeOf,
  type OpenFile,
  type OpenOptions,
  type Path,
} from "./platform.ts";
import { RestrictedFile } from "./restricted-file.ts";

export interface Mount {
  /** Where the sandbox sees it: an absolute path. */
  path: Path;
  files: FileSystem;
  /** The folder or file in `files`: an absolute path with no link in it. */
  root: Path;
  isWritable: boolean;
}

/** Names that Windows would read as more than a name. They are refused everywhere if the host may be Windows. */
const SPECIAL_ON_WINDOWS = /[\\:]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$)(\.|$)/i;
/** Each holds one of the process's descriptors, which all interpreters share. */
const MAX_OPEN_FILES = 256;
/** A script may not make a file run as its owner. */
const PLAIN_PERMISSIONS = 0o777;
const WRITE_ACCESS = 2;

/** `path` is the sandbox's, and empty for its root. `inner` is the same place in `files`. */
interface Location {
  path: Path;
  mount: Mount | undefined;
  files: FileSystem;
  inner: Path;
  /** Undefined if there is nothing there. */
  type?: FileMode;
}

class MountedFiles implements FileSystem {
  private readonly tree: Tree<Location>;
  /** The working directory while it is in a mount. Otherwise `own` keeps it. */
  private current: Path | undefined;
  private openFiles = 0;

  constructor(
    private readonly own: MemoryFiles,
    private readonly mounts: Map<Path, Mount>,
  ) {
    const top = mounts.get("");
    this.tree = {
      root: { path: "", mount: top, files: top?.files ?? own, inner: top?.root ?? "/", type: FileMode.Directory },
      child: (directory, name) => {
        const location = this.locationIn(directory, name);
        try {
          return { ...location, type: fileTypeOf(location.files.status(location.inner, false)) };
        } catch (error) {
          if (errorCodeOf(error) !== "ENOENT") throw error;
        }
      },
      typeOf: (location) => location.type!,
      targetOf: (link) => this.targetOf(link),
    };
  }

  private locationIn(directory: Location, name: Path): Location {
    const path = `${directory.path}/${name}`;
    const mount = this.mounts.get(path);
    if (mount) return { path, mount, files: mount.files, inner: mount.root };
    if (directory.mount && !directory.inner.startsWith("/") && SPECIAL_ON_WINDOWS.test(name)) {
      throw new SystemError("EINVAL");
    }
    const inner = directory.inner.endsWith("/") ? directory.inner + name : `${directory.inner}/${name}`;
    return { path, mount: directory.mount, files: directory.files, inner };
  }

  /** A link that names a place in its own mount by the host's path still leads there. */
  private targetOf({ mount, files, inner }: Location): Path {
    const target = files.readLink(inner);
    return mount && `${target}/`.startsWith(`${mount.root}/`)
      ? mount.path + target.slice(mount.root.length) || "/"
      : target;
  }

  private locate(path: Path, followsLinks: boolean): Location {
    const { directory, name, entry, needsDirectory } = findPlace(this.tree, absolutePath(path, this), followsLinks);
    if (entry) return entry;
    const location = this.locationIn(directory, name);
    return needsDirectory ? { ...location, inner: `${location.inner}/` } : location;
  }

  private existing(path: Path, followsLinks = true): Location {
    const location = this.locate(path, followsLinks);
    if (!location.type) throw new SystemError("ENOENT");
    return location;
  }

  private writable(location: Location): Location {
    if (location.mount && !location.mount.isWritable) throw new SystemError("EROFS");
    return location;
  }

  private vacant(path: Path): Location {
    const location = this.locate(path, false);
    if (location.type) throw new SystemError("EEXIST");
    return this.writable(location);
  }

  /** A mount stays where it is, and so do the directories above it. */
  private movable(location: Location): Location {
    this.writable(location);
    for (const path of this.mounts.keys())
      if (`${path}/`.startsWith(`${location.path}/`)) throw new SystemError("EBUSY");
    return location;
  }

  open(path: Path, options: OpenOptions): OpenFile {
    const location = this.locate(path, options.followsLinks && !(options.creates && options.isExclusive));
    const { mount, files, inner, type } = location;
    if (!mount) return files.open(inner, options);
    if (!type && !options.creates) throw new SystemError("ENOENT");
    if (!type || options.writes || options.truncates) this.writable(location);
    // A pipe could block the host for ever, and a device is not in the folder in any useful sense.
    if (type && ![FileMode.Regular, FileMode.Directory, FileMode.Link].includes(type)) throw new SystemError("EACCES");
    if (type === FileMode.Link && !options.isExclusive) throw new SystemError("ELOOP");
    if (this.openFiles >= MAX_OPEN_FILES) throw new SystemError("EMFILE");
    const permissions = options.permissions & PLAIN_PERMISSIONS;
    const file = files.open(inner, { ...options, followsLinks: false, permissions });
    this.openFiles++;
    const allowed = mount.isWritable ? PLAIN_PERMISSIONS : undefined;
    return new RestrictedFile(file, { permissions: allowed, isSeekable: true, onClose: () => this.openFiles-- });
  }

  status(path: Path, followsLinks: boolean): FileStatus {
    const { files, inner } = this.existing(path, followsLinks);
    return files.status(inner, false);
  }

  list(path: Path): [Path, FileMode][] {
    const directory = this.existing(path);
    const entries = new Map(directory.files.list(directory.inner));
    for (const [place, { files, root }] of this.mounts) {
      const name = place.slice(directory.path.length + 1);
      if (place !== `${directory.path}/${name}` || name.includes("/")) continue;
      entries.set(name, fileTypeOf(files.status(root, false)));
    }
    return [...entries];
  }

  capacity(path: Path): Capacity {
    const { files, inner } = this.existing(path);
    return files.capacity(inner);
  }

  checkAccess(path: Path, wanted: number): void {
    const location = this.existing(path);
    if (wanted & WRITE_ACCESS) this.writable(location);
    location.files.checkAccess(location.inner, wanted);
  }

  makeDirectory(path: Path, permissions: number): void {
    const { files, inner } = this.vacant(path);
    files.makeDirectory(inner, permissions & PLAIN_PERMISSIONS);
  }

  removeDirectory(path: Path): void {
    const { files, inner } = this.movable(this.existing(path, false));
    files.removeDirectory(inner);
  }

  remove(path: Path): void {
    const { files, inner } = this.movable(this.existing(path, false));
    files.remove(inner);
  }

  rename(path: Path, newPath: Path): void {
    const [source, target] = [this.existing(path, false), this.locate(newPath, false)];
    if (source.mount !== target.mount) throw new SystemError("EXDEV");
    source.files.rename(this.movable(source).inner, this.movable(target).inner);
  }

  link(path: Path, newPath: Path): void {
    const [source, target] = [this.existing(path, false), this.vacant(newPath)];
    if (source.mount !== target.mount) throw new SystemError("EXDEV");
    // Some systems would link to the link's target.
    if (source.mount && source.type === FileMode.Link) throw new SystemError("EPERM");
    source.files.link(source.inner, target.inner);
  }

  /** Not in a mount, where the host's own programs would follow the link to wherever the script chose. */
  makeSymbolicLink(path: Path, target: Path): void {
    const { mount, files, inner } = this.vacant(path);
    if (mount) throw new SystemError("EPERM");
    files.makeSymbolicLink(inner, target);
  }

  readLink(path: Path): Path {
    return this.targetOf(this.existing(path, false));
  }

  setTimes(path: Path, accessed: bigint, modified: bigint, followsLinks: boolean): void {
    const { files, inner } = this.writable(this.existing(path, followsLinks));
    files.setTimes(inner, accessed, modified, false);
  }

  setPermissions(path: Path, permissions: number): void {
    const { mount, files, inner } = this.writable(this.existing(path));
    files.setPermissions(inner, mount ? permissions & PLAIN_PERMISSIONS : permissions);
  }

  setCreationMask(mask: number): number {
    return this.own.setCreationMask(mask);
  }

  workingDirectory(): Path {
    return this.current ?? this.own.workingDirectory();
  }

  changeDirectory(path: Path): void {
    const location = this.existing(path);
    if (location.type !== FileMode.Directory) throw new SystemError("ENOTDIR");
    if (!location.mount) this.own.changeDirectory(location.inner);
    this.current = location.mount && (location.path || "/");
  }
}

/** Makes the directories above each mount in `files`. On Node, `mountFolders` in host/node/mounts.ts is the way in. */
export function withMounts(files: MemoryFiles, mounts: Mount[]): FileSystem {
  const byPath = new Map<Path, Mount>();
  for (const mount of mounts) {
    const names = namesIn(mount.path);
    const path = names.map((name) => `/${name}`).join("");
    if (!mount.path.startsWith("/") || names.includes(".") || names.includes("..")) {
      throw new TypeError(`cannot mount at "${mount.path}": the path must start with / and have no . or ..`);
    }
    if (byPath.has(path)) throw new TypeError(`cannot mount twice at "${mount.path}"`);
    files.makeDirectories(path.slice(0, path.lastIndexOf("/")));
    byPath.set(path, { ...mount, path });
  }
  return mounts.length ? new MountedFiles(files, byPath) : files;
}
