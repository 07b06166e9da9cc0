// One of the host's real files, as a sandbox may hold it.
import { SystemError } from "./errors.ts";
import type { FileStatus, OpenFile } from "./platform.ts";

export interface Restrictions {
  /** The permissions that may be set. Without any, neither they nor the file's times and size may be changed. */
  permissions?: number;
  /** False for an inherited stream, which may be a file with more in it than the script was given. */
  isSeekable: boolean;
  onClose?(): void;
}

/** A dropped interpreter closes nothing, and the process has only so many descriptors. */
const forgotten = /* @__PURE__ */ new FinalizationRegistry<OpenFile>((file) => file.close());

/** It has no `lastingPath`, which would be a path of the host's. */
export class RestrictedFile implements OpenFile {
  constructor(
    private readonly file: OpenFile,
    private readonly restrictions: Restrictions,
  ) {
    forgotten.register(this, file, this);
  }

  private get changeable(): OpenFile {
    if (this.restrictions.permissions === undefined) throw new SystemError("EROFS");
    return this.file;
  }

  isSeekable = (): boolean => this.restrictions.isSeekable && this.file.isSeekable();
  isTerminal = (): boolean => this.file.isTerminal();
  read = (target: Uint8Array, position: number | null): number => this.file.read(target, position);
  write = (source: Uint8Array, position: number | null): number => this.file.write(source, position);
  status = (): FileStatus => this.file.status();
  truncate = (size: number): void => this.changeable.truncate(size);
  setTimes = (accessed: bigint, modified: bigint): void => this.changeable.setTimes(accessed, modified);
  setPermissions = (wanted: number): void => this.changeable.setPermissions(wanted & this.restrictions.permissions!);
  sync = (): void => this.file.sync();

  close(): void {
    forgotten.unregister(this);
    this.restrictions.onClose?.();
    this.file.close();
  }
}
