// Instances of the core. Most of the cost of a new one is the system's, in handing over its memory page by page, so a
// few that have ended are wiped and used again.
import { instantiateSync } from "@assemblyscript/loader";
import type { CoreExports } from "../generated/boundary.ts";

const MAX_SPARES = 2;

type Imports = Record<string, Record<string, unknown>>;
type Import = (...operands: unknown[]) => unknown;

const spares = new WeakMap<WebAssembly.Module, Instance[]>();

export class Instance {
  readonly core: CoreExports;
  private readonly tableSize: number;

  private constructor(
    private readonly module: WebAssembly.Module,
    private imports: Imports,
  ) {
    const forwarding: Record<string, Record<string, Import>> = {};
    for (const group of Object.keys(imports)) {
      forwarding[group] = {};
      for (const name of Object.keys(imports[group]))
        forwarding[group][name] = (...operands) => (this.imports[group][name] as Import)(...operands);
    }
    this.core = instantiateSync<CoreExports>(module, forwarding).exports;
    this.tableSize = this.core.table.length;
  }

  /** Its memory is blank, and no larger than the boot image's. */
  static of(module: WebAssembly.Module, imports: Imports): Instance {
    const spare = spares.get(module)?.pop();
    if (!spare) return new Instance(module, imports);
    new Uint8Array(spare.core.memory.buffer).fill(0);
    spare.imports = imports;
    return spare;
  }

  /** Nothing may use it afterwards. Memory cannot shrink, so one that has grown past `bootSize` is left to the collector. */
  retire(bootSize: number): void {
    const { memory, table } = this.core;
    const others = spares.get(this.module) ?? [];
    this.imports = {};
    if (memory.buffer.byteLength > bootSize || table.length > this.tableSize || others.length >= MAX_SPARES) return;
    spares.set(this.module, [...others, this]);
  }
}
