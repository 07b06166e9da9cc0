// The state behind an interpreter's system calls.
import type { FileSet } from "./archive.ts";
import { Descriptors } from "./descriptors.ts";
import { SystemError } from "./errors.ts";
import { withLibrary } from "./library-files.ts";
import type { Path, Platform } from "./platform.ts";

/** In place of a directory's descriptor: relative paths start at the working directory. Linux's AT_FDCWD. */
export const WORKING_DIRECTORY = -100;

export class System {
  readonly descriptors: Descriptors;
  readonly filesAt: ReturnType<typeof withLibrary>;
  /** For the next file or directory that is created. WASI's own calls have no place for them. */
  permissions = 0o666;
  /** Set while a stopped run is tidied up, which its script may have tampered with. Files can then only be closed. */
  isShut = false;
  /** That of the last read that was Pending. */
  pendingTicket = 0;

  constructor(
    readonly platform: Platform,
    librarySources: FileSet,
  ) {
    this.descriptors = new Descriptors(platform.streams, platform.memory);
    this.filesAt = withLibrary(platform.files, librarySources);
  }

  resolve(directory: number, path: Path): Path {
    if (directory === WORKING_DIRECTORY || path.startsWith("/")) return path;
    const channel = this.descriptors.get(directory);
    const base = channel.file.lastingPath ?? channel.path;
    if (base === undefined) throw new SystemError("ENOTDIR");
    return path && `${base}/${path}`;
  }
}
