import { fd_write } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

const vector = memory.data(16, 8);

export function writeDirectly(descriptor: u32, message: PyStr | null): void {
  using text = message;
  if (!text) return;
  using data = allocateBytes(<i64>text.length * 4);
  let size: usize = 0;
  for (let index = 0; index < text.length; index++) {
    const point = text.at(index);
    const trailing: u32 = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    store<u8>(data + size, trailing ? (0xff80 >> trailing) | (point >> (6 * trailing)) : point);
    for (let each: u32 = 1; each <= trailing; each++)
      store<u8>(data + size + each, 0x80 | ((point >> (6 * (trailing - each))) & 0x3f));
    size += trailing + 1;
  }
  store<usize>(vector, data);
  store<usize>(vector, size, 4);
  fd_write(descriptor, vector, 1, vector + 8);
}

/** Write values to standard output. */
@method(builtinsModule)
function print(args: Vector, count: i32, sep: PyStr = " ", end: PyStr = "\n"): Status {
  const line = newBuilder();
  for (let index = 0; index < count; index++) line.add(index ? sep : "").addStr(args[index]);
  writeDirectly(1, line.add(end).finish());
  return !errorOccurred();
}
