// The library's sources, as a read-only folder that lies over an interpreter's other files.
import type { FileSet } from "./archive.ts";
import { SystemError } from "./errors.ts";
import {
  type Capacity,
  FileMode,
  type FileStatus,
  type FileSystem,
  type OpenFile,
  type OpenOptions,
  type Path,
} from "./platform.ts";

export const LIBRARY_PATH = "/lib/python3.14";
/** `sysconfig` joins the prefix "/" to this path, which doubles its first slash. */
const IN_LIBRARY = new RegExp(`^/*${LIBRARY_PATH.replace(".", "\\.")}(/|$)`);
const WRITE_ACCESS = 2;

function refuse(): never {
  throw new SystemError("EROFS");
}

/** Any path that `withLibrary` sends here is inside the library. */
class LibraryFiles implements Omit<FileSystem, "setCreationMask" | "workingDirectory"> {
  constructor(private readonly sources: FileSet) {}

  private nameOf(path: Path): string {
    const parts: string[] = [];
    for (const part of path.replace(IN_LIBRARY, "").split("/")) {
      if (part === ".." && parts.pop() === undefined) throw new SystemError("EACCES");
      if (!["", ".", ".."].includes(part)) parts.push(part);
    }
    return parts.join("/");
  }

  open(path: Path, options: OpenOptions): OpenFile {
    if (options.writes || options.creates || options.truncates) refuse();
    const status = this.status(path);
    const name = this.nameOf(path);
    const isFile = this.sources.sizeOf(name) !== undefined;
    let bytes: Uint8Array | undefined;
    if (isFile && options.needsDirectory) throw new SystemError("ENOTDIR");
    return {
      isSeekable: () => true,
      isTerminal: () => false,
      read: (target, position) => {
        if (!isFile) throw new SystemError("EISDIR");
        // Only a read can wait for a download.
        bytes ??= this.sources.read(name)!;
        const part = bytes.subarray(position!, position! + target.length);
        target.set(part);
        return part.length;
      },
      status: () => status,
      write: refuse,
      truncate: refuse,
      setTimes: refuse,
      setPermissions: refuse,
      sync() {},
      close() {},
    };
  }

  status(path: Path): FileStatus {
    const size = this.sources.sizeOf(this.nameOf(path));
    if (size === undefined) this.list(path);
    const mode = BigInt(size === undefined ? FileMode.Directory | 0o555 : FileMode.Regular | 0o444);
    let ino = 0n;
    for (const character of this.nameOf(path))
      ino = BigInt.asUintN(62, ino * 1000003n + BigInt(character.charCodeAt(0)));
    return {
      mode,
      ino,
      dev: 0n,
      nlink: 1n,
      uid: 0n,
      gid: 0n,
      size: BigInt(size ?? 0),
      atimeNs: 0n,
      mtimeNs: 0n,
      ctimeNs: 0n,
    };
  }

  list(path: Path): [Path, FileMode][] {
    const name = this.nameOf(path);
    if (this.sources.sizeOf(name) !== undefined) throw new SystemError("ENOTDIR");
    const prefix = name && `${name}/`;
    const entries = new Map<Path, FileMode>();
    for (const each of this.sources.names) {
      if (!each.startsWith(prefix)) continue;
      const [first, ...rest] = each.slice(prefix.length).split("/");
      entries.set(first, rest.length ? FileMode.Directory : FileMode.Regular);
    }
    if (!entries.size) throw new SystemError("ENOENT");
    return [...entries];
  }

  capacity(path: Path): Capacity {
    this.status(path);
    return { bsize: 4096n, blocks: 0n, bfree: 0n, bavail: 0n, files: 0n, ffree: 0n };
  }

  checkAccess(path: Path, wanted: number): void {
    this.status(path);
    if (wanted & WRITE_ACCESS) refuse();
  }

  readLink(path: Path): Path {
    this.status(path);
    throw new SystemError("EINVAL");
  }

  changeDirectory(): void {
    throw new SystemError("EACCES");
  }

  /** A file that is not there is reported as missing, which is what code that tidies up expects. */
  remove(path: Path): void {
    this.status(path);
    refuse();
  }

  makeDirectory = refuse;
  removeDirectory = refuse;
  rename = refuse;
  link = refuse;
  makeSymbolicLink = refuse;
  setTimes = refuse;
  setPermissions = refuse;
}

/** Gives a function that picks the file system for an operation on some paths. */
export function withLibrary(files: FileSystem, sources: FileSet) {
  const library = new LibraryFiles(sources);
  return (...paths: Path[]): Omit<FileSystem, "setCreationMask" | "workingDirectory"> =>
    paths.some((path) => IN_LIBRARY.test(path)) ? library : files;
}
