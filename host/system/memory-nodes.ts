// The files, directories and links of the in-memory file system, and what each costs.
import { SystemError } from "./errors.ts";
import type { MemoryAccount } from "./memory-account.ts";
import { FileMode, type FileStatus, type OpenFile, type Path } from "./platform.ts";

/** About what the engine needs for a node, and for a name besides its bytes. */
export const NODE_COST = 320;
export const NAME_COST = 80;
const MAX_FILE_SIZE = 0x7ff00000;
const DEVICE = 1n;
const NO_BYTES = new Uint8Array(0);

function currentTime(): bigint {
  return BigInt(Date.now()) * 1_000_000n;
}

export class MemoryNode {
  /** A file's contents, or a link's target. What lies past `size` is zero. */
  bytes: Uint8Array = NO_BYTES;
  size = 0;
  /** A copy of the file system has the same `bytes`, so they have to be copied before a change. */
  isShared = false;
  names = 0;
  openings = 0;
  accessed = currentTime();
  modified = this.accessed;
  changed = this.accessed;
  readonly entries: Map<Path, MemoryNode> | undefined;
  /** Where a directory is. The root has none, nor has one that was removed. */
  home: { parent: MemoryNode; name: Path } | undefined;

  constructor(
    readonly number: number,
    readonly type: FileMode,
    public permissions: number,
    private readonly account: MemoryAccount,
  ) {
    if (type === FileMode.Directory) this.entries = new Map();
  }

  get contents(): Uint8Array {
    return this.bytes.subarray(0, this.size);
  }

  /** The path of a directory, unless it was removed. */
  get path(): Path | undefined {
    let path = "";
    for (let home = this.home; home; home = home.parent.home) path = `/${home.name}${path}`;
    return this.names ? path || "/" : undefined;
  }

  status(): FileStatus {
    return {
      mode: BigInt(this.type | this.permissions),
      ino: BigInt(this.number),
      dev: DEVICE,
      nlink: BigInt(this.names),
      uid: 0n,
      gid: 0n,
      size: BigInt(this.size),
      atimeNs: this.accessed,
      mtimeNs: this.modified,
      ctimeNs: this.changed,
    };
  }

  /** Importers see a change to a directory by its time, so two changes never have the same. */
  touch(): void {
    const now = currentTime();
    this.modified = this.changed = now > this.changed ? now : this.changed + 1000n;
  }

  setTimes(accessed: bigint, modified: bigint): void {
    this.touch();
    this.accessed = accessed;
    this.modified = modified;
  }

  /** Leaves `bytes` fit to change. Spare room is not charged, since memory that is never touched costs nothing. */
  resize(size: number): void {
    if (size > MAX_FILE_SIZE) throw new SystemError("EFBIG");
    const growth = size - this.size;
    if (growth > 0) this.account.charge(growth);
    if (this.isShared || size > this.bytes.length || size < this.bytes.length * 0.6) {
      let bytes: Uint8Array;
      try {
        bytes = new Uint8Array(growth > 0 ? Math.max(size, Math.min(this.size * 1.5, MAX_FILE_SIZE)) : size);
      } catch {
        this.account.release(Math.max(growth, 0));
        throw new SystemError("ENOSPC");
      }
      bytes.set(this.contents.subarray(0, size));
      this.bytes = bytes;
      this.isShared = false;
    } else {
      this.bytes.fill(0, size, this.size);
    }
    if (growth < 0) this.account.release(-growth);
    this.size = size;
    this.touch();
  }

  write(source: Uint8Array, position: number): void {
    if (!source.length) return;
    this.resize(Math.max(this.size, position + source.length));
    this.bytes.set(source, position);
  }

  /** A file that has lost its last name lasts for as long as it is open. */
  releaseIfUnused(): void {
    if (this.names || this.openings) return;
    this.account.release(NODE_COST + this.size);
    this.bytes = NO_BYTES;
    this.size = 0;
  }
}

/** The only device is /dev/null. */
export class MemoryFile implements OpenFile {
  constructor(private readonly node: MemoryNode) {
    node.openings++;
  }

  get lastingPath(): Path | undefined {
    return this.node.entries && this.node.path;
  }

  isSeekable(): boolean {
    return true;
  }

  isTerminal(): boolean {
    return false;
  }

  read(target: Uint8Array, position: number | null): number {
    if (this.node.entries) throw new SystemError("EISDIR");
    const start = position ?? 0;
    const part = this.node.contents.subarray(start, start + target.length);
    target.set(part);
    return part.length;
  }

  write(source: Uint8Array, position: number | null): number {
    if (this.node.type === FileMode.Regular) this.node.write(source, position ?? this.node.size);
    return source.length;
  }

  status(): FileStatus {
    return this.node.status();
  }

  truncate(size: number): void {
    if (this.node.type !== FileMode.Regular) throw new SystemError("EINVAL");
    this.node.resize(size);
  }

  setTimes(accessed: bigint, modified: bigint): void {
    this.node.setTimes(accessed, modified);
  }

  setPermissions(permissions: number): void {
    this.node.permissions = permissions;
  }

  sync(): void {}

  close(): void {
    this.node.openings--;
    this.node.releaseIfUnused();
  }
}
