// The user's real files and streams.
import * as fs from "node:fs";
import { errorCodeOf, SystemError } from "../system/errors.ts";
import {
  FileMode,
  type FileStatus,
  type FileSystem,
  type OpenFile,
  type OpenOptions,
  type Path,
  Pending,
} from "../system/platform.ts";
import { loadBuiltin, nodeBinding } from "./builtins.ts";
import { failIfInterrupted, sleep } from "./interrupts.ts";
import { isEmulating, readKeys } from "./terminal.ts";

const BIG = { bigint: true } as const;
const MAX_RETRY_DELAY_MS = 20;
const MAX_INTERRUPT_DELAY_MS = 1000;
const NOT_ASCII = /[\x80-\xff]/;
/** Making a buffer takes as long as a short system call. */
const native = (path: Path): Buffer | string => (NOT_ASCII.test(path) ? Buffer.from(path, "latin1") : path);
const OWN_DESCRIPTORS = "/proc/self/fd";

/** Whether a directory's descriptor keeps hold of it. Node has no `openat`, but Linux has a path for each descriptor. */
export const holdsDirectories = process.platform === "linux" && fs.existsSync(OWN_DESCRIPTORS);

/**
 * Node cuts a time to whole microseconds. It is rounded up first, so that a copy is never older than its original, and
 * given as text, because Node reads a negative number as "now".
 */
function seconds(nanoseconds: bigint): string {
  const exact = Number(nanoseconds / 1_000_000_000n) + Number(nanoseconds % 1_000_000_000n) / 1e9;
  let microseconds = Number(nanoseconds / 1000n);
  if (nanoseconds % 1000n && microseconds / 1e6 < exact) microseconds++;
  return String((microseconds + Math.sign(microseconds) / 2) / 1e6);
}

/** The command says here whether a blocked read would hold up other threads of the script. */
export const standardInput = { isShared: (): boolean => false };

export class NodeFile implements OpenFile {
  private seekable?: boolean;
  private knownType?: FileMode;

  constructor(
    private readonly descriptor: number,
    public isNonBlocking = false,
  ) {}

  get lastingPath(): Path | undefined {
    return holdsDirectories ? `${OWN_DESCRIPTORS}/${this.descriptor}` : undefined;
  }

  /** Another process can have made an inherited stream non-blocking, and Node has no way to wait for it. */
  private blocking(operation: () => number, mayPark = false): number {
    for (let delay = 0.05; ; delay = Math.min(delay * 2, MAX_RETRY_DELAY_MS)) {
      try {
        return operation();
      } catch (error) {
        // Windows reports the end of a pipe as an error.
        if ((error as NodeJS.ErrnoException).code === "EOF") return 0;
        // Another thread notes a Ctrl-C, and the call would be made again if it had not yet.
        if (errorCodeOf(error) === "EINTR") sleep(MAX_INTERRUPT_DELAY_MS);
        if (errorCodeOf(error) !== "EAGAIN" || this.isNonBlocking) throw error;
        if (mayPark) throw new Pending();
        sleep(delay);
      }
    }
  }

  /** Node cannot move the offset that inherited output shares with other writers. */
  isSeekable(): boolean {
    const isOutput = this.descriptor === 1 || this.descriptor === 2;
    return (this.seekable ??= !isOutput && !this.isTerminal() && !this.isPipe());
  }

  private get type(): FileMode {
    return (this.knownType ??= fs.fstatSync(this.descriptor).mode & FileMode.TypeMask);
  }

  private isPipe(): boolean {
    return this.type === FileMode.Pipe || this.type === FileMode.Socket;
  }

  isTerminal(): boolean {
    if (this.type !== FileMode.CharacterDevice) return false;
    return (nodeBinding("tty_wrap")?.isTTY ?? loadBuiltin("node:tty").isatty)(this.descriptor);
  }

  read(target: Uint8Array, position: number | null): number {
    if (position === null) failIfInterrupted();
    const mayPark = this.descriptor === 0 && standardInput.isShared() && !this.isSeekable();
    // Node makes the descriptor non-blocking when its stream is first asked for, and puts that back at exit.
    if (mayPark) void process.stdin;
    const read = (into: Uint8Array): number =>
      this.blocking(() => fs.readSync(this.descriptor, into, 0, into.length, position), mayPark);
    return isEmulating() && this.isTerminal() ? readKeys(target, read) : read(target);
  }

  write(source: Uint8Array, position: number | null): number {
    return this.blocking(() => fs.writeSync(this.descriptor, source, 0, source.length, position));
  }

  status = (): FileStatus => fs.fstatSync(this.descriptor, BIG);
  truncate = (size: number): void => fs.ftruncateSync(this.descriptor, size);
  setTimes = (accessed: bigint, modified: bigint): void =>
    fs.futimesSync(this.descriptor, seconds(accessed), seconds(modified));
  setPermissions = (permissions: number): void => fs.fchmodSync(this.descriptor, permissions);
  sync = (): void => fs.fsyncSync(this.descriptor);

  /** Node itself needs the standard streams to stay open. */
  close(): void {
    if (this.descriptor > 2) fs.closeSync(this.descriptor);
  }
}

function flagsFor(options: OpenOptions): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_TRUNC, O_EXCL, O_NOFOLLOW, O_DIRECTORY, O_NONBLOCK } =
    fs.constants;
  return (
    (options.writes ? (options.reads ? O_RDWR : O_WRONLY) : O_RDONLY) |
    (options.appends ? O_APPEND : 0) |
    (options.creates ? O_CREAT : 0) |
    (options.truncates ? O_TRUNC : 0) |
    (options.isExclusive ? O_EXCL : 0) |
    (options.followsLinks ? 0 : O_NOFOLLOW) |
    (options.needsDirectory ? O_DIRECTORY : 0) |
    (options.isNonBlocking ? O_NONBLOCK : 0)
  );
}

function typeOfEntry(entry: fs.Dirent<Buffer> | fs.Stats): FileMode {
  if (entry.isFile()) return FileMode.Regular;
  if (entry.isDirectory()) return FileMode.Directory;
  return entry.isSymbolicLink() ? FileMode.Link : FileMode.CharacterDevice;
}

export const nodeFiles: FileSystem = {
  open: (path, options) =>
    new NodeFile(fs.openSync(native(path), flagsFor(options), options.permissions), options.isNonBlocking),
  status: (path, followsLinks) => (followsLinks ? fs.statSync : fs.lstatSync)(native(path), BIG),
  list: (path) =>
    fs.readdirSync(native(path), { encoding: "buffer", withFileTypes: true }).map((entry) => {
      if (!(entry instanceof Uint8Array)) return [entry.name.toString("latin1"), typeOfEntry(entry)];
      // Bun gives only the names when they are asked for as bytes.
      const name = Buffer.from(entry).toString("latin1");
      return [name, typeOfEntry(fs.lstatSync(native(`${path}/${name}`)))];
    }),
  capacity: (path) => fs.statfsSync(native(path), BIG),
  checkAccess: (path, wanted) => fs.accessSync(native(path), wanted),
  makeDirectory: (path, permissions) => void fs.mkdirSync(native(path), permissions),
  removeDirectory: (path) => fs.rmdirSync(native(path)),
  remove: (path) => fs.unlinkSync(native(path)),
  rename: (path, newPath) => fs.renameSync(native(path), native(newPath)),
  link: (path, newPath) => fs.linkSync(native(path), native(newPath)),
  makeSymbolicLink: (path, target) => fs.symlinkSync(native(target), native(path)),
  readLink: (path) => fs.readlinkSync(native(path), "latin1"),
  setTimes: (path, accessed, modified, followsLinks) =>
    (followsLinks ? fs.utimesSync : fs.lutimesSync)(native(path), seconds(accessed), seconds(modified)),
  setPermissions: (path, permissions) => fs.chmodSync(native(path), permissions),
  setCreationMask: (mask) => process.umask(mask),
  workingDirectory: () => Buffer.from(process.cwd()).toString("latin1"),
  changeDirectory(path) {
    if (!path) throw new SystemError("ENOENT");
    process.chdir(native(path).toString());
  },
};
