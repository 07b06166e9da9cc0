// The state behind each `_host.HostObject`. The core drops it when that object dies.
import type { BuiltinAssets } from "./assets.ts";
import type { HostBuiltins } from "./table.ts";
import { type HostValue, PythonException } from "./values.ts";

export interface HostObject {
  /** About how many bytes it holds. */
  readonly size: number;
  copy?(): HostObject;
  /** Does a bounded amount of work. `input` is the core's own memory, so it must be neither kept nor changed. */
  run(input: Uint8Array, ...operands: never[]): [steps: number, result: HostValue];
  /** For what is still under way when the object dies. */
  close?(): void;
}

/** An object, or the message of a ValueError. A piece has its own copy of PythonException, so it cannot throw one. */
export type Made = HostObject | string;

export type Maker = (...options: never[]) => Made;

/** A kind, and what it is made from. */
type Recipe = [kind: string, ...options: never[]];

const MAX_STEPS = 1 << 28;

export class HostObjects {
  /** The kinds that reach outside, which an interpreter has only if it is given them. */
  readonly granted = new Map<string, Maker>();
  /** Hashes in one go, which an interpreter has only if it is given the kind "digest" too. */
  digest?: (digestSize: number, address: number, size: number, target: number) => number;
  private readonly live = new Map<number, HostObject>();
  private lastHandle = 0;

  constructor(
    private readonly assets: BuiltinAssets,
    private readonly bytesAt: (address: number, size: number) => Uint8Array,
  ) {}

  drop(handle: number): void {
    this.live.get(handle)?.close?.();
    this.live.delete(handle);
  }

  dropAll(): void {
    for (const handle of this.live.keys()) this.drop(handle);
  }

  get count(): number {
    return this.live.size;
  }

  get canBeCopied(): boolean {
    return [...this.live.values()].every((object) => object.copy);
  }

  /** For a fork. */
  copyFrom(original: HostObjects): void {
    for (const [handle, object] of original.live) this.live.set(handle, object.copy!());
  }

  private make([kind, ...options]: Recipe): HostObject {
    const maker: Maker | undefined =
      kind === "deflate" || kind === "inflate" ? this.assets.piece("zlib")[kind] : this.granted.get(kind);
    const made = maker?.(...options) ?? "the host has no such kind of object";
    if (typeof made === "string") throw new PythonException("ValueError", [made]);
    return made;
  }

  private keep(object: HostObject): HostValue {
    if (!Number.isSafeInteger(object.size)) throw new PythonException("ValueError", ["bad options for the object"]);
    do this.lastHandle = (this.lastHandle % 0x7fffffff) + 1;
    while (this.live.has(this.lastHandle));
    this.live.set(this.lastHandle, object);
    return [this.lastHandle, object.size];
  }

  builtins(): HostBuiltins {
    return {
      makeObject: (recipe: Recipe) => this.keep(this.make(recipe)),
      copyObject: (handle: number) => {
        const copy = this.live.get(handle)!.copy?.();
        if (!copy) throw new PythonException("TypeError", ["this kind of object cannot be copied"]);
        return this.keep(copy);
      },
      runObject: (handle: number, address: number, size: number, operands: never[]) => {
        const object = this.live.get(handle)!;
        const [steps, result] = object.run(this.bytesAt(address, size), ...operands);
        // A script picks the operands, and must not gain fuel by a count that is no count.
        return [steps > 0 ? Math.min(Math.ceil(steps), MAX_STEPS) : 0, result];
      },
    };
  }
}
