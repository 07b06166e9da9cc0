// An interpreter's table of open files.
import { SystemError } from "./errors.ts";
import type { OpenFile, OpenOptions, Path } from "./platform.ts";

export const enum Whence {
  Start,
  Current,
  End,
}

/** What duplicates of a descriptor share. */
export class Channel {
  users = 0;
  private position = 0;
  /** Until the first seek, the file keeps its own place: an inherited one may not start at 0. */
  private hasMoved = false;

  constructor(
    readonly file: OpenFile,
    readonly options: Pick<OpenOptions, "reads" | "writes" | "appends">,
    readonly path?: Path,
  ) {
    this.hasMoved = path !== undefined && file.isSeekable();
  }

  read(target: Uint8Array, position?: number): number {
    if (!this.options.reads) throw new SystemError("EBADF");
    const count = this.file.read(target, position ?? (this.hasMoved ? this.position : null));
    if (position === undefined) this.position += count;
    return count;
  }

  write(source: Uint8Array, position?: number): number {
    const { writes, appends } = this.options;
    if (!writes) throw new SystemError("EBADF");
    const count = this.file.write(source, position ?? (this.hasMoved && !appends ? this.position : null));
    if (position === undefined) this.position = appends ? Number(this.file.status().size) : this.position + count;
    return count;
  }

  seek(offset: number, whence: Whence): number {
    if (!this.file.isSeekable()) throw new SystemError("ESPIPE");
    if (whence === Whence.Current && !offset) return this.position;
    const base =
      whence === Whence.End ? Number(this.file.status().size) : whence === Whence.Current ? this.position : 0;
    const position = base + offset;
    if (whence > Whence.End || position < 0 || !Number.isSafeInteger(position)) throw new SystemError("EINVAL");
    this.hasMoved = true;
    return (this.position = position);
  }
}

const MAX_DESCRIPTORS = 1 << 16;

export class Descriptors {
  private readonly channels: (Channel | undefined)[] = [];

  constructor(streams: OpenFile[]) {
    streams.forEach((file, index) => this.add(new Channel(file, { reads: !index, writes: index > 0, appends: false })));
  }

  get(descriptor: number): Channel {
    const channel = this.channels[descriptor];
    if (!channel) throw new SystemError("EBADF");
    return channel;
  }

  /** Without a descriptor, it takes the lowest that is free. */
  add(channel: Channel, descriptor?: number): number {
    if (descriptor === undefined) for (descriptor = 0; this.channels[descriptor];) descriptor++;
    else if (descriptor < 0 || descriptor >= MAX_DESCRIPTORS) throw new SystemError("EBADF");
    channel.users++;
    if (this.channels[descriptor]) this.close(descriptor);
    this.channels[descriptor] = channel;
    return descriptor;
  }

  entries(): [descriptor: number, channel: Channel][] {
    return this.channels.flatMap((channel, descriptor) => (channel ? [[descriptor, channel]] : []));
  }

  closeAll(): void {
    for (const [descriptor] of this.entries()) this.close(descriptor);
  }

  close(descriptor: number): void {
    const channel = this.get(descriptor);
    this.channels[descriptor] = undefined;
    if (!--channel.users) channel.file.close();
  }
}
