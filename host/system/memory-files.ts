// A file system in the host's memory, which counts against its interpreter's cap. It starts with /tmp and /dev/null.
import { SystemError } from "./errors.ts";
import { MemoryAccount } from "./memory-account.ts";
import { MemoryFile, MemoryNode, NAME_COST, NODE_COST } from "./memory-nodes.ts";
import { absolutePath, findPlace, MAX_PATH_SIZE, namesIn, pathFromText, type Place, type Tree } from "./paths.ts";
import {
  bytesOfPath,
  type Capacity,
  FileMode,
  type FileStatus,
  type FileSystem,
  type OpenFile,
  type OpenOptions,
  type Path,
  pathFromBytes,
} from "./platform.ts";

const BLOCK_SIZE = 4096;
/** What `capacity` reports where there is no cap. */
const NOMINAL_ROOM = 2 ** 32;
const READING = 4;
const WRITING = 2;

/** A node without its bytes. Times are text, for JSON. */
type NodeRecord = [
  number: number,
  type: FileMode,
  permissions: number,
  size: number,
  times: string[],
  entries: [name: Path, number: number][],
];
/** The root is the first of the nodes. */
type Listing = [nodes: NodeRecord[], workingDirectory: number, creationMask: number];

/** A script owns all its files, so only the owner's permissions apply. */
function demand(node: MemoryNode, access: number): void {
  if (access & ~(node.permissions >> 6)) throw new SystemError("EACCES");
}

/** Gives the host's own callers an error that names the file. */
function naming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof SystemError) error.message = `${error.code}: ${error.description}: ${JSON.stringify(path)}`;
    throw error;
  }
}

export class MemoryFiles implements FileSystem {
  private readonly tree: Tree<MemoryNode>;
  private current: MemoryNode;
  private creationMask = 0o022;
  private lastNumber = 0;

  /** `saved` is for `clone` and `load`, whose files share their bytes with the original until they change. */
  constructor(
    readonly account = new MemoryAccount(),
    saved?: [listing: Listing, contents: Uint8Array[]],
  ) {
    const nodes = saved && this.rebuild(...saved);
    const root = nodes?.get(1) ?? new MemoryNode(++this.lastNumber, FileMode.Directory, 0o755, account);
    root.names = 1;
    this.current = nodes?.get(saved![0][1]) ?? root;
    this.tree = {
      root,
      child: (directory, name) => directory.entries!.get(name),
      typeOf: (node) => node.type,
      targetOf: (link) => pathFromBytes(link.contents),
    };
    if (saved) return;
    this.create(root, "tmp", FileMode.Directory, 0o1777);
    this.create(this.create(root, "dev", FileMode.Directory, 0o755), "null", FileMode.CharacterDevice, 0o666);
  }

  // For the host, whose paths are text and to which no permissions apply.

  /** Gives a copy of a file's bytes. */
  read(path: string): Uint8Array {
    return naming(path, () => {
      const node = this.nodeAt(pathFromText(path));
      if (node.entries) throw new SystemError("EISDIR");
      return node.contents.slice();
    });
  }

  /** Makes or replaces a file, and makes the directories above it. Past the cap it throws a LimitError. */
  write(path: string, data: string | Uint8Array): void {
    if (typeof data !== "string" && !(data instanceof Uint8Array)) {
      throw new TypeError(`the contents of ${JSON.stringify(path)} must be a string or a Uint8Array`);
    }
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    naming(path, () => {
      const absolute = absolutePath(pathFromText(path), this);
      this.makeDirectories(absolute.slice(0, absolute.lastIndexOf("/")));
      const { directory, name, entry, needsDirectory } = this.find(absolute, true);
      if (entry?.entries ?? needsDirectory) throw new SystemError("EISDIR");
      if (entry?.type === FileMode.CharacterDevice) return;
      const node = entry ?? this.create(directory, name, FileMode.Regular, 0o644, bytes.length);
      node.resize(bytes.length);
      node.bytes.set(bytes);
    });
  }

  /** Makes those of the directories on an absolute path that are missing. */
  makeDirectories(path: Path): void {
    let prefix = "";
    for (const part of namesIn(path)) {
      const { directory, name, entry } = this.find((prefix += `/${part}`), true);
      if (!entry) this.create(directory, name, FileMode.Directory, 0o755);
      else if (!entry.entries) throw new SystemError("ENOTDIR");
    }
  }

  clone(account?: MemoryAccount): MemoryFiles {
    const [listing, nodes] = this.describe();
    for (const node of nodes) node.isShared = true;
    return new MemoryFiles(account, [listing, nodes.map((node) => node.contents)]);
  }

  /** The size of a listing, the listing as JSON, then each node's bytes. Only the same build reads it. */
  save(): Uint8Array {
    const [listing, nodes] = this.describe();
    const text = new TextEncoder().encode(JSON.stringify(listing));
    const bytes = new Uint8Array(nodes.reduce((total, node) => total + node.size, 4 + text.length));
    new DataView(bytes.buffer).setUint32(0, text.length, true);
    let position = 4;
    for (const part of [text, ...nodes.map((node) => node.contents)]) {
      bytes.set(part, position);
      position += part.length;
    }
    return bytes;
  }

  static load(saved: Uint8Array, account?: MemoryAccount): MemoryFiles {
    const bytes = new Uint8Array(saved);
    let position = 4;
    const take = (size: number) => bytes.subarray(position, (position += size));
    const listing = JSON.parse(
      new TextDecoder().decode(take(new DataView(bytes.buffer).getUint32(0, true))),
    ) as Listing;
    const contents = listing[0].map(([, , , size]) => take(size));
    if (position !== bytes.length) throw new Error("the saved files are damaged");
    return new MemoryFiles(account, [listing, contents]);
  }

  private describe(): [Listing, MemoryNode[]] {
    const found = new Set([this.tree.root]);
    for (const node of found) node.entries?.forEach((child) => found.add(child));
    const nodes = [...found];
    const records = nodes.map((node): NodeRecord => {
      const entries = [...(node.entries ?? [])].map(([name, child]): [Path, number] => [name, child.number]);
      const times = [node.accessed, node.modified, node.changed].map(String);
      return [node.number, node.type, node.permissions, node.size, times, entries];
    });
    return [[records, this.current.number, this.creationMask], nodes];
  }

  private rebuild([records, , creationMask]: Listing, contents: Uint8Array[]): Map<number, MemoryNode> {
    const nodes = new Map<number, MemoryNode>();
    records.forEach(([number, type, permissions, size], index) => {
      this.account.charge(NODE_COST + size);
      const node = new MemoryNode(number, type, permissions, this.account);
      nodes.set(number, Object.assign(node, { bytes: contents[index], size, isShared: true }));
      this.lastNumber = Math.max(this.lastNumber, number);
    });
    for (const [number, , , , times, entries] of records) {
      const node = nodes.get(number)!;
      for (const [name, child] of entries) this.attach(node, name, nodes.get(child)!);
      [node.accessed, node.modified, node.changed] = times.map(BigInt);
    }
    this.creationMask = creationMask;
    return nodes;
  }

  private find(path: Path, followsLinks: boolean): Place<MemoryNode> {
    return findPlace(this.tree, absolutePath(path, this), followsLinks);
  }

  private nodeAt(path: Path, followsLinks = true): MemoryNode {
    const { entry } = this.find(path, followsLinks);
    if (!entry) throw new SystemError("ENOENT");
    return entry;
  }

  /** A place where a new name can go. */
  private vacancy(path: Path, type: FileMode): Place<MemoryNode> {
    const place = this.find(path, false);
    if (place.entry) throw new SystemError("EEXIST");
    if (place.needsDirectory && type !== FileMode.Directory) throw new SystemError("ENOENT");
    demand(place.directory, WRITING);
    return place;
  }

  /** A name that can be taken away. */
  private occupied(path: Path): Place<MemoryNode> & { entry: MemoryNode } {
    const { entry, ...place } = this.find(path, false);
    if (!entry) throw new SystemError("ENOENT");
    demand(place.directory, WRITING);
    return { ...place, entry };
  }

  /** It makes sure first of room for all that is to come, so that a refusal leaves nothing half made. */
  private create(directory: MemoryNode, name: Path, type: FileMode, permissions: number, size = 0): MemoryNode {
    const later = NAME_COST + name.length + size;
    this.account.charge(NODE_COST + later);
    this.account.release(later);
    const node = new MemoryNode(++this.lastNumber, type, permissions, this.account);
    this.attach(directory, name, node);
    return node;
  }

  private attach(directory: MemoryNode, name: Path, node: MemoryNode): void {
    this.account.charge(NAME_COST + name.length);
    // A name that was cut from a path would keep all of that path alive.
    name = pathFromBytes(bytesOfPath(name));
    const replaced = directory.entries!.get(name);
    if (replaced) this.detach(directory, name, replaced);
    directory.entries!.set(name, node);
    directory.touch();
    node.names++;
    if (node.entries) node.home = { parent: directory, name };
  }

  private detach(directory: MemoryNode, name: Path, node: MemoryNode): void {
    directory.entries!.delete(name);
    directory.touch();
    this.account.release(NAME_COST + name.length);
    if (!--node.names) node.home = undefined;
    node.releaseIfUnused();
  }

  open(path: Path, options: OpenOptions): OpenFile {
    const isExclusive = options.creates && options.isExclusive;
    const { directory, name, entry, needsDirectory } = this.find(path, options.followsLinks && !isExclusive);
    if (!entry) {
      if (!options.creates || options.needsDirectory) throw new SystemError("ENOENT");
      if (needsDirectory) throw new SystemError("EISDIR");
      demand(directory, WRITING);
      return new MemoryFile(this.create(directory, name, FileMode.Regular, options.permissions & ~this.creationMask));
    }
    const writes = options.writes || options.truncates;
    if (isExclusive) throw new SystemError("EEXIST");
    if (options.needsDirectory && !entry.entries) throw new SystemError("ENOTDIR");
    if (entry.type === FileMode.Link) throw new SystemError("ELOOP");
    if (entry.entries && (writes || options.creates)) throw new SystemError("EISDIR");
    demand(entry, (options.reads ? READING : 0) | (writes ? WRITING : 0));
    if (options.truncates) entry.resize(0);
    return new MemoryFile(entry);
  }

  status(path: Path, followsLinks: boolean): FileStatus {
    return this.nodeAt(path, followsLinks).status();
  }

  list(path: Path): [Path, FileMode][] {
    const node = this.nodeAt(path);
    if (!node.entries) throw new SystemError("ENOTDIR");
    demand(node, READING);
    return Array.from(node.entries, ([name, child]) => [name, child.type]);
  }

  capacity(path: Path): Capacity {
    this.nodeAt(path);
    const room = Math.min(this.account.available, NOMINAL_ROOM);
    const [free, all] = [room, room + this.account.used].map((bytes) => BigInt(Math.floor(bytes / BLOCK_SIZE)));
    return { bsize: BigInt(BLOCK_SIZE), blocks: all, bfree: free, bavail: free, files: all, ffree: free };
  }

  checkAccess(path: Path, wanted: number): void {
    demand(this.nodeAt(path), wanted);
  }

  makeDirectory(path: Path, permissions: number): void {
    const { directory, name } = this.vacancy(path, FileMode.Directory);
    this.create(directory, name, FileMode.Directory, permissions & ~this.creationMask);
  }

  removeDirectory(path: Path): void {
    const { directory, name, entry } = this.occupied(path);
    if (!entry.entries) throw new SystemError("ENOTDIR");
    if (!name) throw new SystemError(entry === this.tree.root ? "EBUSY" : "EINVAL");
    if (entry.entries.size) throw new SystemError("ENOTEMPTY");
    this.detach(directory, name, entry);
  }

  remove(path: Path): void {
    const { directory, name, entry } = this.occupied(path);
    if (entry.entries) throw new SystemError("EISDIR");
    this.detach(directory, name, entry);
  }

  rename(path: Path, newPath: Path): void {
    const { directory, name, entry } = this.occupied(path);
    const target = this.find(newPath, false);
    if (!name || !target.name) throw new SystemError("EBUSY");
    if (target.entry === entry) return;
    demand(target.directory, WRITING);
    for (let above: MemoryNode | undefined = target.directory; above; above = above.home?.parent) {
      if (above === entry) throw new SystemError("EINVAL");
    }
    if (!entry.entries && target.entry?.entries) throw new SystemError("EISDIR");
    if (entry.entries ? target.entry && !target.entry.entries : target.needsDirectory) throw new SystemError("ENOTDIR");
    if (target.entry?.entries?.size) throw new SystemError("ENOTEMPTY");
    this.attach(target.directory, target.name, entry);
    this.detach(directory, name, entry);
  }

  link(path: Path, newPath: Path): void {
    const node = this.nodeAt(path, false);
    const { directory, name } = this.vacancy(newPath, node.type);
    if (node.entries) throw new SystemError("EPERM");
    this.attach(directory, name, node);
  }

  makeSymbolicLink(path: Path, target: Path): void {
    if (!target) throw new SystemError("ENOENT");
    if (target.length >= MAX_PATH_SIZE) throw new SystemError("ENAMETOOLONG");
    const { directory, name } = this.vacancy(path, FileMode.Link);
    this.create(directory, name, FileMode.Link, 0o777, target.length).write(bytesOfPath(target), 0);
  }

  readLink(path: Path): Path {
    const node = this.nodeAt(path, false);
    if (node.type !== FileMode.Link) throw new SystemError("EINVAL");
    return this.tree.targetOf(node);
  }

  setTimes(path: Path, accessed: bigint, modified: bigint, followsLinks: boolean): void {
    this.nodeAt(path, followsLinks).setTimes(accessed, modified);
  }

  setPermissions(path: Path, permissions: number): void {
    this.nodeAt(path).permissions = permissions;
  }

  setCreationMask(mask: number): number {
    const previous = this.creationMask;
    this.creationMask = mask;
    return previous;
  }

  workingDirectory(): Path {
    const { path } = this.current;
    if (path === undefined) throw new SystemError("ENOENT");
    return path;
  }

  changeDirectory(path: Path): void {
    const node = this.nodeAt(path);
    if (!node.entries) throw new SystemError("ENOTDIR");
    this.current = node;
  }
}
