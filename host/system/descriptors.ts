// An interpreter's table of open files.
import { SystemError } from "./errors.ts";
import type { MemoryAccount } from "./memory-account.ts";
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
    /** The size of the buffers that the host keeps for it. */
    private readonly bufferSize = 0,
  ) {
    this.hasMoved = path !== undefined && file.isSeekable();
  }

  get cost(): number {
    return CHANNEL_COST + this.bufferSize + (this.path?.length ?? 0);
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
/** About what the engine needs for an open file. */
const CHANNEL_COST = 512;

export class Descriptors {
  private readonly channels: (Channel | undefined)[] = [];
  /** No descriptor below this is free. */
  private firstFree = 0;

  constructor(
    streams: OpenFile[],
    private readonly account?: MemoryAccount,
  ) {
    streams.forEach((file, index) => this.add(new Channel(file, { reads: !index, writes: index > 0, appends: false })));
  }

  get(descriptor: number): Channel {
    const channel = this.channels[descriptor];
    if (!channel) throw new SystemError("EBADF");
    return channel;
  }

  /** Without a descriptor, it takes the lowest that is free. A new channel that cannot be added is closed. */
  add(channel: Channel, descriptor?: number): number {
    if (descriptor !== undefined && (descriptor < 0 || descriptor >= MAX_DESCRIPTORS)) throw new SystemError("EBADF");
    while (this.channels[this.firstFree]) this.firstFree++;
    descriptor ??= this.firstFree;
    try {
      if (descriptor === MAX_DESCRIPTORS) throw new SystemError("EMFILE");
      if (!channel.users) this.account?.charge(channel.cost);
    } catch (error) {
      if (!channel.users) channel.file.close();
      throw error;
    }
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
    this.firstFree = Math.min(this.firstFree, descriptor);
    if (--channel.users) return;
    this.account?.release(channel.cost);
    channel.file.close();
  }
}
