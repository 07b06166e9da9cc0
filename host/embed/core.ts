// One instance of the core.
import { instantiateSync } from "@assemblyscript/loader";

const STEPS_PER_SLICE = 50_000;

interface Exports extends Record<string, unknown> {
  memory: WebAssembly.Memory;
  boot(): void;
  allocate(size: number): number;
  runMarshalled(address: number, size: number): number;
  auditHeap(listsAll: boolean): number;
}

export class Core {
  readonly exports: Exports;

  constructor(module: WebAssembly.Module, write: (descriptor: number, bytes: Uint8Array) => void) {
    const text = (address: number, length: number): string =>
      String.fromCharCode(...this.bytes.subarray(address, address + length));
    this.exports = instantiateSync<Exports>(module, {
      krait: {
        refuel: () => STEPS_PER_SLICE,
        reportObject: (address: number, name: number, nameLength: number, isText: number, unexplained: number) => {
          const line = `${isText ? "str " : ""}${text(name, nameLength)} at 0x${address.toString(16)}: ${unexplained} unexplained references\n`;
          write(2, new TextEncoder().encode(line));
        },
      },
      wasi_snapshot_preview1: {
        fd_write: (descriptor: number, vectors: number, _count: number, written: number) => {
          const view = new DataView(this.exports.memory.buffer);
          const [start, length] = [view.getUint32(vectors, true), view.getUint32(vectors + 4, true)];
          write(descriptor, this.bytes.slice(start, start + length));
          view.setUint32(written, length, true);
          return 0;
        },
      },
    }).exports;
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer);
  }
}
