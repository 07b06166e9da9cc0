// Instances of the core. Most of the cost of a new one is the system's, in handing over its memory page by page, so a
// few that have ended are wiped and used again.
import { instantiateSync } from "@assemblyscript/loader";
import type { CoreExports } from "../generated/boundary.ts";

const MAX_SPARES = 2;
const LARGEST_SPARE = 16 << 20;

type Imports = Record<string, Record<string, unknown>>;
type Import = (...operands: unknown[]) => unknown;

const spares = new WeakMap<WebAssembly.Module, Instance[]>();
const importsOf = new WeakMap<WebAssembly.Module, WebAssembly.ModuleImportDescriptor[]>();

export class Instance {
  readonly core: CoreExports;
  /** Set by the runtime that takes the instance. */
  imports: Imports = {};
  /** Whether the system has yet to hand over the memory. */
  isNew = true;
  /** The table's places from this one on are for compiled code. */
  readonly tableSize: number;

  private constructor(
    private readonly module: WebAssembly.Module,
    private readonly memorySize: number,
  ) {
    const forwarding: Record<string, Record<string, Import>> = {};
    if (!importsOf.has(module)) importsOf.set(module, WebAssembly.Module.imports(module));
    for (const { module: group, name } of importsOf.get(module)!)
      (forwarding[group] ??= {})[name] = (...operands) => (this.imports[group][name] as Import)(...operands);
    // The loader's own exports add a wrapper to each call, and a hundred closures for the engine to mark.
    this.core = instantiateSync(module, forwarding).instance.exports as CoreExports;
    this.tableSize = this.core.table.length;
  }

  /** For an image of a memory of this size. Its own is blank. */
  static of(module: WebAssembly.Module, memorySize: number): Instance {
    const all = spares.get(module) ?? [];
    const index = all.findIndex((each) => each.memorySize === memorySize);
    if (index < 0) return new Instance(module, memorySize);
    const [spare] = all.splice(index, 1);
    new Uint8Array(spare.core.memory.buffer).fill(0);
    spare.isNew = false;
    return spare;
  }

  /** Nothing may use it afterwards. Memory cannot shrink, so an interpreter that lasts should not get one that grew. */
  retire(areShortLived: boolean): void {
    const size = this.core.memory.buffer.byteLength;
    this.imports = {};
    if (size > LARGEST_SPARE || (size > this.memorySize && !areShortLived)) return;
    spares.set(this.module, [...(spares.get(this.module) ?? []), this].slice(-MAX_SPARES));
  }
}
