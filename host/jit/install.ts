// The modules of a core's units. All else about a unit is in the core's memory, so a copy of that needs only these.
import type { CoreExports } from "../generated/boundary.ts";

export interface LinkedModule {
  readonly module: WebAssembly.Module;
  /** For saving it. */
  readonly bytes?: Uint8Array;
}

/** An optimised core has most of its functions outside the table: see tools/core/switches.ts. */
export function functionAt(core: CoreExports, place: number): (...operands: unknown[]) => unknown {
  return core.functionAt?.(place) ?? core.table.get(place);
}

export class LinkedModules {
  /** By their places in the core's table. */
  readonly all = new Map<number, LinkedModule>();
  private readonly freeIndexes: number[] = [];

  constructor(
    private readonly core: CoreExports,
    private nextIndex: number,
  ) {}

  /** Links a module to the core's memory and helpers, and puts its function in the table. Gives its place there. */
  link(linked: LinkedModule, index = this.freeIndexes.pop() ?? this.nextIndex): number {
    const { memory, table } = this.core;
    const imports: WebAssembly.ModuleImports = { memory };
    for (const { name, kind } of WebAssembly.Module.imports(linked.module)) {
      if (kind === "function") imports[name] = this.importAt(Number(name));
    }
    const { run } = new WebAssembly.Instance(linked.module, { core: imports }).exports;
    if (index >= table.length) table.grow(index + 1 - table.length);
    this.nextIndex = Math.max(this.nextIndex, index + 1);
    table.set(index, run);
    this.all.set(index, linked);
    return index;
  }

  /** A unit is linked before its callers. They never call one that has been dropped, whatever has its place now. */
  private importAt(place: number): (...operands: unknown[]) => unknown {
    if (place > 0) return functionAt(this.core, place);
    return this.all.has(-place) ? this.core.table.get(-place) : () => 0n;
  }

  unlink(index: number): void {
    this.core.table.set(index, null);
    this.all.delete(index);
    this.freeIndexes.push(index);
  }

  /** For a core whose memory is a copy of the one that these were linked to. */
  adopt(modules: Iterable<[index: number, linked: LinkedModule]>): void {
    for (const [index, linked] of modules) this.link(linked, index);
  }
}
