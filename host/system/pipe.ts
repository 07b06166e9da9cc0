// Pipes, which live in the host's memory because no other process can hold an end.
import { Channel } from "./descriptors.ts";
import { SystemError } from "./errors.ts";
import { FileMode, type FileStatus, type OpenFile } from "./platform.ts";
import { Unseekable } from "./unseekable.ts";

const CAPACITY = 65536;
/** A write of up to this many bytes is never split. */
const ATOMIC_SIZE = 4096;

interface Contents {
  bytes: Uint8Array;
  length: number;
  /** One of the ends is closed. */
  isBroken: boolean;
}

class PipeEnd extends Unseekable implements OpenFile {
  isNonBlocking = false;

  constructor(private readonly contents: Contents) {
    super();
  }

  /** Nothing else runs during a system call, so a wait would never end. */
  private cannotWait(): never {
    throw new SystemError(this.isNonBlocking ? "EAGAIN" : "EDEADLK");
  }

  read(target: Uint8Array): number {
    const { bytes, length, isBroken } = this.contents;
    if (!length && !isBroken && target.length) this.cannotWait();
    const count = Math.min(length, target.length);
    target.set(bytes.subarray(0, count));
    bytes.copyWithin(0, count, length);
    this.contents.length -= count;
    return count;
  }

  write(source: Uint8Array): number {
    const { bytes, length, isBroken } = this.contents;
    if (isBroken) throw new SystemError("EPIPE");
    const count = Math.min(CAPACITY - length, source.length);
    if (count < (source.length > ATOMIC_SIZE ? 1 : source.length)) this.cannotWait();
    bytes.set(source.subarray(0, count), length);
    this.contents.length += count;
    return count;
  }

  /** `select` knows these pipes by their device. The size is what waits to be read, and each open end is a link. */
  status(): FileStatus {
    const [size, nlink] = [BigInt(this.contents.length), this.contents.isBroken ? 1n : 2n];
    const mode = BigInt(FileMode.Pipe | 0o600);
    return { mode, ino: 0n, dev: 0n, nlink, uid: 0n, gid: 0n, size, atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n };
  }

  close(): void {
    this.contents.isBroken = true;
  }
}

/** The reading end, then the writing end. */
export function openPipe(): Channel[] {
  const contents = { bytes: new Uint8Array(CAPACITY), length: 0, isBroken: false };
  return [true, false].map(
    (reads) => new Channel(new PipeEnd(contents), { reads, writes: !reads, appends: false }, undefined, CAPACITY),
  );
}
