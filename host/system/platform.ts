// What an interpreter needs from its surroundings. A method fails by throwing an error with a `code` such as "ENOENT".

import type { MemoryAccount } from "./memory-account.ts";

/** The bytes of a path, one to a character, since a file's name need not be UTF-8. */
export type Path = string;

export const enum FileMode {
  TypeMask = 0o170000,
  Pipe = 0o010000,
  CharacterDevice = 0o020000,
  Directory = 0o040000,
  BlockDevice = 0o060000,
  Regular = 0o100000,
  Link = 0o120000,
  Socket = 0o140000,
}

export interface FileStatus {
  /** A FileMode and the permissions. */
  mode: bigint;
  ino: bigint;
  dev: bigint;
  nlink: bigint;
  uid: bigint;
  gid: bigint;
  size: bigint;
  atimeNs: bigint;
  mtimeNs: bigint;
  ctimeNs: bigint;
}

/** A file system's size and free space, in blocks of `bsize` bytes and in files. */
export type Capacity = Record<"bsize" | "blocks" | "bfree" | "bavail" | "files" | "ffree", bigint>;

export interface OpenOptions {
  reads: boolean;
  writes: boolean;
  appends: boolean;
  creates: boolean;
  truncates: boolean;
  isExclusive: boolean;
  followsLinks: boolean;
  needsDirectory: boolean;
  isNonBlocking: boolean;
  /** For a file that this creates. */
  permissions: number;
}

/**
 * Thrown by a `read` that has nothing yet. The thread parks until the runtime wakes the ticket, and reads again. With no
 * ticket it reads again after a few milliseconds.
 */
export class Pending {
  constructor(readonly ticket = 0) {}
}

/** A position of null means wherever a stream has got to, or the end of a file that is open for appending. */
export interface OpenFile {
  /** Whether a read or a write that would have to wait fails with EAGAIN. */
  isNonBlocking?: boolean;
  /** A path that leads to this very directory, wherever it is moved to. */
  readonly lastingPath?: Path;
  isSeekable(): boolean;
  isTerminal(): boolean;
  read(target: Uint8Array, position: number | null): number;
  write(source: Uint8Array, position: number | null): number;
  status(): FileStatus;
  truncate(size: number): void;
  setTimes(accessedNs: bigint, modifiedNs: bigint): void;
  setPermissions(permissions: number): void;
  sync(): void;
  close(): void;
}

export interface FileSystem {
  open(path: Path, options: OpenOptions): OpenFile;
  status(path: Path, followsLinks: boolean): FileStatus;
  list(path: Path): [name: Path, type: FileMode][];
  capacity(path: Path): Capacity;
  /** `wanted` is a sum of 4 for reading, 2 for writing and 1 for running. */
  checkAccess(path: Path, wanted: number): void;
  makeDirectory(path: Path, permissions: number): void;
  removeDirectory(path: Path): void;
  remove(path: Path): void;
  rename(path: Path, newPath: Path): void;
  link(path: Path, newPath: Path): void;
  makeSymbolicLink(path: Path, target: Path): void;
  readLink(path: Path): Path;
  setTimes(path: Path, accessedNs: bigint, modifiedNs: bigint, followsLinks: boolean): void;
  setPermissions(path: Path, permissions: number): void;
  /** Returns the mask that it replaces. */
  setCreationMask(mask: number): number;
  workingDirectory(): Path;
  changeDirectory(path: Path): void;
}

export const enum Clock {
  Real,
  Monotonic,
  Process,
  Thread,
}

export interface Platform {
  files: FileSystem;
  /** What the host keeps for the script, such as pipes, is charged to this. */
  memory?: MemoryAccount;
  /** Standard input, output and error. */
  streams: OpenFile[];
  environment: Record<string, string | undefined>;
  processId: number;
  processorCount(): number;
  terminalSize(descriptor: number): [columns: number, lines: number];
  /** In nanoseconds. */
  now(clock: Clock): bigint;
  /** Fails with EINTR if the user interrupts it. */
  sleep(milliseconds: number): void;
  fillRandom(target: Uint8Array): void;
  /** Ends the process, or has the run terminated when it next asks for fuel. */
  exit(status: number): void;
}

export function pathFromBytes(bytes: Uint8Array): Path {
  return String.fromCharCode.apply(null, bytes as unknown as number[]);
}

export function bytesOfPath(path: Path): Uint8Array {
  const bytes = new Uint8Array(path.length);
  for (let index = 0; index < path.length; index++) bytes[index] = path.charCodeAt(index);
  return bytes;
}

export function fileTypeOf({ mode }: FileStatus): FileMode {
  return Number(mode) & FileMode.TypeMask;
}
