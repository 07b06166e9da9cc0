// What `--sandbox` shows Python: files in memory, the mounts, the three streams, and nothing else of the user's.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, isAbsolute, posix, relative, sep } from "node:path";
import { type FolderMount, mountFolders } from "../node/mounts.ts";
import { errorCodeOf, LINUX_ERRORS } from "../system/errors.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import { MemoryFiles } from "../system/memory-files.ts";
import type { Platform } from "../system/platform.ts";
import { RestrictedFile } from "../system/restricted-file.ts";
import { type Options, UsageError } from "./options.ts";

/** Where the sandbox sees one of the user's paths, if a mount holds it. */
function mountedPath(path: string, mounts: FolderMount[]): string | undefined {
  for (const { host, guest } of mounts) {
    const names = relative(realpathSync(host), realpathSync(path));
    if (!isAbsolute(names) && names.split(sep)[0] !== "..") return posix.join(guest, ...names.split(sep));
  }
}

/** A script in a mount runs from there, beside its modules. Any other is copied in alone. */
function admitScript(path: string, files: MemoryFiles, mounts: FolderMount[]): string {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    // It may be a path of the sandbox's own, which Python will look for.
    if (!status) return path;
    const mounted = status.isFile() || status.isDirectory() ? mountedPath(path, mounts) : undefined;
    if (mounted !== undefined) return mounted;
    if (status.isDirectory()) throw new UsageError(`to run the folder "${path}" in the sandbox, give it a --mount`);
    if (mounts.some(({ guest }) => guest === "/")) throw new UsageError(`a mount at / must hold the script "${path}"`);
    const copy = `/${basename(path)}`;
    files.write(copy, readFileSync(path));
    return copy;
  } catch (error) {
    const code = errorCodeOf(error);
    throw code ? new UsageError(`can't open file '${path}': ${LINUX_ERRORS[code][1]}`) : error;
  }
}

/** Gives the platform, and the options as they stand inside it. */
export function inSandbox(outside: Platform, options: Options, memory: MemoryAccount): [Platform, Options] {
  const own = new MemoryFiles(memory);
  const platform: Platform = {
    ...outside,
    files: own,
    memory,
    streams: outside.streams.map((stream) => new RestrictedFile(stream, { isSeekable: false })),
    environment: Object.create(null) as Platform["environment"],
    processId: 1,
    processorCount: () => 1,
  };
  try {
    platform.files = mountFolders(own, options.mounts);
  } catch (error) {
    throw error instanceof TypeError ? new UsageError(error.message) : error;
  }
  const inside = { ...options, path: undefined };
  if (options.kind === "file") {
    inside.target = admitScript(options.target, own, options.mounts);
    inside.argv = [inside.target, ...options.argv.slice(1)];
  }
  return [platform, inside];
}
