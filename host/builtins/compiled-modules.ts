// Keeps what the compiler made of modules' source. The core trusts that, so it is kept out of every script's reach.

export interface CompiledModules {
  /** Whether it stands for `.pyc` files, with which a module gives its warnings only the first time. */
  readonly isLasting?: boolean;
  /** `request` has the file's name and the compiler's options. */
  find(request: string, source: Uint8Array): { reply: Uint8Array; steps: number } | undefined;
  keep(request: string, source: Uint8Array, reply: Uint8Array, steps: number): void;
}

const MAX_SIZE = 64 << 20;
const ENTRY_SIZE = 512;

interface Entry {
  source: Uint8Array;
  reply: Uint8Array;
  steps: number;
}

const sizeOf = (request: string, { source, reply }: Entry): number =>
  ENTRY_SIZE + 2 * request.length + source.length + reply.length;

/** For the interpreters of one process that have packages. What was least recently used goes first. */
export class CompiledInMemory implements CompiledModules {
  private readonly entries = new Map<string, Entry>();
  private size = 0;

  /** Only the modules in `folder` are kept. */
  constructor(private readonly folder: string) {}

  private forget(request: string): void {
    const entry = this.entries.get(request);
    if (entry) this.size -= sizeOf(request, entry);
    this.entries.delete(request);
  }

  find(request: string, source: Uint8Array): Entry | undefined {
    const entry = this.entries.get(request);
    if (entry?.source.length !== source.length || entry.source.some((byte, index) => byte !== source[index])) return;
    this.keep(request, entry.source, entry.reply, entry.steps);
    return entry;
  }

  keep(request: string, source: Uint8Array, reply: Uint8Array, steps: number): void {
    if (!request.startsWith(`${this.folder}/`)) return;
    const entry = { source, reply, steps };
    this.forget(request);
    this.entries.set(request, entry);
    this.size += sizeOf(request, entry);
    while (this.size > MAX_SIZE) this.forget(this.entries.keys().next().value!);
  }
}
