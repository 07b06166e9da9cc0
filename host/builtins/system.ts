// What `posix` and `errno` need beyond WASI, which knows nothing of permissions, a working directory or duplicates.
import { describeWasiError, LINUX_ERRORS, SystemError } from "../system/errors.ts";
import { MAX_NAME_SIZE, MAX_PATH_SIZE } from "../system/paths.ts";
import { openPipe } from "../system/pipe.ts";
import { bytesOfPath, FileMode, fileTypeOf, type Path, pathFromBytes } from "../system/platform.ts";
import type { System } from "../system/system.ts";
import { KRAIT_VERSION, PYTHON_VERSION } from "../version.ts";
import type { Meter } from "./meter.ts";
import type { HostBuiltins } from "./table.ts";
import { forgetZone } from "./time.ts";

/** About what the engine needs for a variable, besides its text. */
const VARIABLE_COST = 160;
const STEPS_PER_ENTRY = 20;

/** A status crosses as 64-bit words, since marshalling them one by one takes longer than the system call. */
const STATUS_FIELDS = ["mode", "ino", "dev", "nlink", "uid", "gid", "size", "atimeNs", "mtimeNs", "ctimeNs"] as const;
const statusWords = new BigInt64Array(STATUS_FIELDS.length);
const statusBytes = new Uint8Array(statusWords.buffer);
const decoder = new TextDecoder();

/** A path, or a descriptor. */
type Target = Uint8Array | number;

export function systemBuiltins(system: System, meter: Meter): HostBuiltins {
  const { platform, descriptors, filesAt } = system;
  const variableCosts = new Map<string, number>();

  function resolve(target: Target, directory: number): Path {
    if (typeof target === "number") return system.resolve(target, ".");
    if (target.length >= MAX_PATH_SIZE) throw new SystemError("ENAMETOOLONG");
    return system.resolve(directory, pathFromBytes(target));
  }

  return {
    describeError: describeWasiError,
    errorCodes: () => Object.entries(LINUX_ERRORS).map(([name, [number]]) => [name, number]),
    errorText: (code: number) =>
      Object.values(LINUX_ERRORS).find(([number]) => number === code)?.[1] ??
      (code ? `Unknown error ${code}` : "Success"),
    versions: () => [PYTHON_VERSION, KRAIT_VERSION],
    environment: () =>
      new TextEncoder().encode(
        Object.entries(platform.environment)
          .map(([name, value]) => `${name}\0${value}\0`)
          .join(""),
      ),
    setEnvironment(encodedName: Uint8Array, value?: Uint8Array) {
      const name = decoder.decode(encodedName);
      const cost = value ? VARIABLE_COST + 2 * (encodedName.length + value.length) : 0;
      platform.memory?.charge(cost);
      platform.memory?.release(variableCosts.get(name) ?? 0);
      forgetZone(platform);
      if (value) {
        platform.environment[name] = decoder.decode(value);
        variableCosts.set(name, cost);
      } else {
        delete platform.environment[name];
        variableCosts.delete(name);
      }
    },
    exit: (status: number) => platform.exit(status),
    processorCount: () => platform.processorCount(),
    terminalSize(descriptor: number) {
      const { file } = descriptors.get(descriptor);
      if (!file.isTerminal()) throw new SystemError("ENOTTY");
      // It may be a duplicate of a standard stream, or /dev/tty.
      const stream = platform.streams.findLastIndex((each) => each.isTerminal());
      return platform.terminalSize(platform.streams.includes(file) ? platform.streams.indexOf(file) : stream);
    },
    duplicate: (descriptor: number, copy?: number) => descriptors.add(descriptors.get(descriptor), copy),
    pipe: () => openPipe().map((end) => descriptors.add(end)),
    isBlocking: (descriptor: number) => !descriptors.get(descriptor).file.isNonBlocking,
    setBlocking: (descriptor: number, blocks: boolean) =>
      void (descriptors.get(descriptor).file.isNonBlocking = !blocks),
    workingDirectory: () => bytesOfPath(platform.files.workingDirectory()),
    setCreationMask: (mask: number) => platform.files.setCreationMask(mask & 0o777),

    changeDirectory(target: Target, directory: number) {
      const path = resolve(target, directory);
      filesAt(path).changeDirectory(path);
    },

    status(target: Target, directory: number, followsLinks: boolean) {
      const path = typeof target === "number" ? "" : resolve(target, directory);
      const status =
        typeof target === "number" ? descriptors.get(target).file.status() : filesAt(path).status(path, followsLinks);
      for (let index = 0; index < STATUS_FIELDS.length; index++) statusWords[index] = status[STATUS_FIELDS[index]];
      return statusBytes;
    },

    capacity(target: Target, directory: number) {
      const path = resolve(target, directory);
      const { bsize, blocks, bfree, bavail, files, ffree } = filesAt(path).capacity(path);
      return [bsize, bsize, blocks, bfree, bavail, files, ffree, ffree, 0, MAX_NAME_SIZE, 0];
    },

    list(target: Target, directory: number) {
      const isFile =
        typeof target === "number" && fileTypeOf(descriptors.get(target).file.status()) !== FileMode.Directory;
      if (isFile) throw new SystemError("ENOTDIR");
      const path = resolve(target, directory);
      const entries = filesAt(path).list(path);
      if (entries.length > 100) meter.spend(entries.length * STEPS_PER_ENTRY);
      return entries.map(([name, type]) => [bytesOfPath(name), type]);
    },

    checkAccess(target: Target, directory: number, wanted: number) {
      if (wanted & ~7) throw new SystemError("EINVAL");
      const path = resolve(target, directory);
      filesAt(path).checkAccess(path, wanted);
    },

    setPermissions(target: Target, directory: number, permissions: number) {
      if (typeof target === "number") return descriptors.get(target).file.setPermissions(permissions & 0o7777);
      const path = resolve(target, directory);
      filesAt(path).setPermissions(path, permissions & 0o7777);
    },
  };
}
