// Loaded ahead of the command, to let a test's program reach the core's memory by what it writes to descriptor 1.
// "size" prints the memory's size to stderr. "count ADDRESS CHANGE" puts a fault into an object's reference count.
import { Buffer } from "node:buffer";
import { writeSync } from "node:fs";

const { WebAssembly } = globalThis;

function obey({ buffer }, vector) {
  const view = new DataView(buffer);
  const text = Buffer.from(buffer, view.getUint32(vector, true), view.getUint32(vector + 4, true)).toString();
  const [order, ...operands] = text.split(" ");
  const [address, change] = operands.map(Number);
  if (order === "size") writeSync(2, String(buffer.byteLength));
  if (order === "count") view.setInt32(address, view.getInt32(address, true) + change, true);
}

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, [module, imports]) {
    const wasi = imports?.wasi_snapshot_preview1;
    if (!wasi) return new Instance(module, imports);
    const fd_write = (descriptor, vector, ...rest) => {
      if (descriptor === 1) obey(instance.exports.memory, vector);
      return wasi.fd_write(descriptor, vector, ...rest);
    };
    const instance = new Instance(module, { ...imports, wasi_snapshot_preview1: { ...wasi, fd_write } });
    return instance;
  },
});
