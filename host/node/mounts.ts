// Shows a sandbox some of the host's real folders.
import { realpathSync } from "node:fs";
import { nodeFiles } from "./files.ts";
import { errorCodeOf, LINUX_ERRORS } from "../system/errors.ts";
import type { MemoryFiles } from "../system/memory-files.ts";
import { type Mount, withMounts } from "../system/mounts.ts";
import { pathFromText } from "../system/paths.ts";
import type { FileSystem } from "../system/platform.ts";

export interface FolderMount {
  /** A folder or a file of the host's. */
  host: string;
  /** The absolute path at which Python sees it. */
  guest: string;
  /** It is read-only without this. */
  writable?: boolean;
}

function mountOf({ host, guest, writable }: FolderMount): Mount {
  if (typeof host !== "string" || typeof guest !== "string" || !host) {
    throw new TypeError("a mount needs two paths, `host` and `guest`");
  }
  try {
    const root = realpathSync.native(host, "latin1");
    return { path: pathFromText(guest), files: nodeFiles, root, isWritable: writable === true };
  } catch (cause) {
    const code = errorCodeOf(cause);
    throw code ? new TypeError(`cannot mount "${host}": ${LINUX_ERRORS[code][1]}`, { cause }) : cause;
  }
}

/** It throws a TypeError for a mount that cannot be made. */
export function mountFolders(files: MemoryFiles, folders: FolderMount[]): FileSystem {
  return withMounts(files, folders.map(mountOf));
}
