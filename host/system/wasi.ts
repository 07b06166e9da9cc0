// The calls of WASI preview 1 that the core makes. Each throws on failure; `wasiImports` turns that into its number.
import { Channel, type Whence } from "./descriptors.ts";
import { SystemError, wasiNumberOf } from "./errors.ts";
import { bytesOfPath, type Clock, FileMode, fileTypeOf, type Path, pathFromBytes, Pending } from "./platform.ts";
import { MAX_PATH_SIZE } from "./paths.ts";
import type { System } from "./system.ts";

const enum OpenFlag {
  Create = 1,
  Directory = 2,
  Exclusive = 4,
  Truncate = 8,
}

const enum DescriptorFlag {
  Append = 1,
  NonBlocking = 4,
}

const Right = { read: 1n << 1n, seek: 1n << 2n, tell: 1n << 5n, write: 1n << 6n };
const FOLLOWS_LINKS = 1;
/** Indexed by WASI's `filetype`, which has no name for a pipe. */
const FILE_TYPES = [
  0,
  FileMode.BlockDevice,
  FileMode.CharacterDevice,
  FileMode.Directory,
  FileMode.Regular,
  0,
  FileMode.Socket,
  FileMode.Link,
];
/** WASI's EINPROGRESS. */
const IN_PROGRESS = 26;

function calls(system: System, memory: () => ArrayBuffer) {
  const { descriptors, platform, filesAt } = system;
  let cachedView = new DataView(new ArrayBuffer(0));
  let viewedBytes = new Uint8Array(0);
  const renewView = () => (cachedView = new DataView((viewedBytes = new Uint8Array(memory())).buffer));
  // Addresses arrive as signed numbers. A view dies when memory grows, which its length is the quickest to show.
  const view = () => (viewedBytes.length ? cachedView : renewView());
  const bytes = (address: number, size: number) => new Uint8Array(memory(), address >>> 0, size);
  const load = (address: number) => view().getUint32(address >>> 0, true);
  const store = (address: number, value: number) => view().setUint32(address >>> 0, value, true);
  const store64 = (address: number, value: bigint) => view().setBigUint64(address >>> 0, value, true);
  const fileOf = (descriptor: number) => descriptors.get(descriptor).file;
  const typeOf = (descriptor: number) => Math.max(FILE_TYPES.indexOf(fileTypeOf(fileOf(descriptor).status())), 0);

  function pathAt(directory: number, address: number, size: number): Path {
    if (size >= MAX_PATH_SIZE) throw new SystemError("ENAMETOOLONG");
    return system.resolve(directory, pathFromBytes(bytes(address, size)));
  }

  /** Moves the first of the buffers only. Any read or write may be partial. */
  const transfer =
    (operation: "read" | "write") => (descriptor: number, buffers: number, _count: number, result: number) =>
      store(result, descriptors.get(descriptor)[operation](bytes(load(buffers), load(buffers + 4))));

  const transferAt =
    (operation: "read" | "write") =>
    (descriptor: number, buffers: number, _count: number, offset: bigint, result: number) => {
      if (!fileOf(descriptor).isSeekable()) throw new SystemError("ESPIPE");
      if (offset < 0 || offset > Number.MAX_SAFE_INTEGER) throw new SystemError("EINVAL");
      store(result, descriptors.get(descriptor)[operation](bytes(load(buffers), load(buffers + 4)), Number(offset)));
    };

  return {
    clock_time_get: (clock: Clock, _precision: bigint, result: number) => store64(result, platform.now(clock)),
    random_get: (address: number, size: number) => platform.fillRandom(bytes(address, size)),

    /** For one subscription, to a clock, with a relative time. */
    poll_oneoff(subscription: number, event: number, _count: number, result: number) {
      platform.sleep(Number(view().getBigUint64((subscription >>> 0) + 24, true)) / 1e6);
      bytes(event, 32).fill(0).set(bytes(subscription, 8));
      store(result, 1);
    },

    fd_read: transfer("read"),
    fd_write: transfer("write"),
    fd_pread: transferAt("read"),
    fd_pwrite: transferAt("write"),
    fd_close: (descriptor: number) => descriptors.close(descriptor),
    fd_sync: (descriptor: number) => fileOf(descriptor).sync(),

    fd_seek: (descriptor: number, offset: bigint, whence: Whence, result: number) =>
      store64(result, BigInt(descriptors.get(descriptor).seek(Number(offset), whence))),

    /** As in wasi-libc, a terminal is a character device without the right to seek. */
    fd_fdstat_get(descriptor: number, result: number) {
      const { file, options } = descriptors.get(descriptor);
      store(result, typeOf(descriptor) | (options.appends ? DescriptorFlag.Append << 16 : 0));
      const access = (options.reads ? Right.read : 0n) | (options.writes ? Right.write : 0n);
      store64(result + 8, access | (file.isTerminal() ? 0n : Right.seek | Right.tell));
    },

    fd_filestat_get(descriptor: number, result: number) {
      const status = fileOf(descriptor).status();
      const type = BigInt(Math.max(FILE_TYPES.indexOf(fileTypeOf(status)), 0));
      const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = status;
      [dev, ino, type, nlink, size, atimeNs, mtimeNs, ctimeNs].forEach((each, index) =>
        store64(result + index * 8, each),
      );
    },

    fd_filestat_set_size(descriptor: number, size: bigint) {
      if (size < 0 || !descriptors.get(descriptor).options.writes) throw new SystemError("EINVAL");
      if (size > Number.MAX_SAFE_INTEGER) throw new SystemError("EFBIG");
      fileOf(descriptor).truncate(Number(size));
    },

    fd_filestat_set_times: (descriptor: number, accessed: bigint, modified: bigint) =>
      fileOf(descriptor).setTimes(accessed, modified),

    path_open(
      directory: number,
      lookup: number,
      address: number,
      size: number,
      flags: number,
      rights: bigint,
      _inherited: bigint,
      descriptorFlags: number,
      result: number,
    ) {
      const path = pathAt(directory, address, size);
      const options = {
        reads: (rights & Right.read) !== 0n,
        writes: (rights & Right.write) !== 0n,
        appends: (descriptorFlags & DescriptorFlag.Append) !== 0,
        isNonBlocking: (descriptorFlags & DescriptorFlag.NonBlocking) !== 0,
        creates: (flags & OpenFlag.Create) !== 0,
        truncates: (flags & OpenFlag.Truncate) !== 0,
        isExclusive: (flags & OpenFlag.Exclusive) !== 0,
        needsDirectory: (flags & OpenFlag.Directory) !== 0,
        followsLinks: (lookup & FOLLOWS_LINKS) !== 0,
        permissions: system.permissions,
      };
      const absolute = path.startsWith("/") ? path : `${platform.files.workingDirectory()}/${path}`;
      store(result, descriptors.add(new Channel(filesAt(path).open(path, options), options, absolute)));
    },

    path_create_directory(directory: number, address: number, size: number) {
      const path = pathAt(directory, address, size);
      filesAt(path).makeDirectory(path, system.permissions);
    },

    path_remove_directory(directory: number, address: number, size: number) {
      const path = pathAt(directory, address, size);
      filesAt(path).removeDirectory(path);
    },

    path_unlink_file(directory: number, address: number, size: number) {
      const path = pathAt(directory, address, size);
      filesAt(path).remove(path);
    },

    path_rename(
      directory: number,
      address: number,
      size: number,
      newDirectory: number,
      newAddress: number,
      newSize: number,
    ) {
      const [path, newPath] = [pathAt(directory, address, size), pathAt(newDirectory, newAddress, newSize)];
      filesAt(path, newPath).rename(path, newPath);
    },

    path_link(
      directory: number,
      _lookup: number,
      address: number,
      size: number,
      newDirectory: number,
      newAddress: number,
      newSize: number,
    ) {
      const [path, newPath] = [pathAt(directory, address, size), pathAt(newDirectory, newAddress, newSize)];
      filesAt(path, newPath).link(path, newPath);
    },

    path_symlink(target: number, targetSize: number, directory: number, address: number, size: number) {
      const path = pathAt(directory, address, size);
      if (targetSize >= MAX_PATH_SIZE) throw new SystemError("ENAMETOOLONG");
      filesAt(path).makeSymbolicLink(path, pathFromBytes(bytes(target, targetSize)));
    },

    path_readlink(directory: number, address: number, size: number, buffer: number, capacity: number, result: number) {
      const path = pathAt(directory, address, size);
      const target = bytesOfPath(filesAt(path).readLink(path)).subarray(0, capacity);
      bytes(buffer, capacity).set(target);
      store(result, target.length);
    },

    path_filestat_set_times(
      directory: number,
      lookup: number,
      address: number,
      size: number,
      accessed: bigint,
      modified: bigint,
    ) {
      const path = pathAt(directory, address, size);
      filesAt(path).setTimes(path, accessed, modified, (lookup & FOLLOWS_LINKS) !== 0);
    },
  };
}

export function wasiImports(system: System, memory: () => ArrayBuffer): WebAssembly.ModuleImports {
  const imports: WebAssembly.ModuleImports = {};
  const { clock_time_get, ...others } = calls(system, memory);
  // Reading a clock cannot fail, and is done too often to share the wrapper below.
  imports.clock_time_get = (clock: Clock, precision: bigint, result: number) => (
    clock_time_get(clock, precision, result),
    0
  );
  for (const [name, call] of Object.entries<(...operands: never[]) => void>(others)) {
    const isHarmless = name === "fd_close";
    imports[name] = (...operands: never[]): number => {
      try {
        system.platform.memory?.clock?.endSliceIfLong();
        if (system.isShut && !isHarmless) throw new SystemError("EPERM");
        call(...operands);
        return 0;
      } catch (error) {
        if (!(error instanceof Pending)) return wasiNumberOf(error);
        system.pendingTicket = error.ticket;
        return IN_PROGRESS;
      }
    };
  }
  return imports;
}
