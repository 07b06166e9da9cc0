// Reads Wasm's numbers and lists, and replaces the sections of a module.

export const enum Section {
  Custom = 0,
  Type = 1,
  Import = 2,
  Function = 3,
  Table = 4,
  Memory = 5,
  Export = 7,
  Element = 9,
  Code = 10,
  Data = 11,
  DataCount = 12,
}

export class Reader {
  position = 0;
  constructor(readonly bytes: Uint8Array) {}

  byte(): number {
    return this.bytes[this.position++];
  }

  number(): number {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      number += (byte & 0x7f) * scale;
      if (byte < 0x80) return number;
    }
  }

  take(size: number): Uint8Array {
    return this.bytes.subarray(this.position, (this.position += size));
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }
}

export function encoded(number: number): number[] {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...encoded(number >>> 7)];
}

export const sized = (bytes: Uint8Array): Uint8Array => Buffer.concat([Uint8Array.from(encoded(bytes.length)), bytes]);

/** Replaces each section's contents. Undefined leaves the section out. `insert` puts another section before it. */
export function rewriteSections(
  wasm: Uint8Array,
  rewrite: (
    id: Section,
    contents: Uint8Array,
    insert: (id: Section, contents: Uint8Array) => void,
  ) => Uint8Array | undefined,
): Uint8Array {
  const reader = new Reader(wasm);
  const parts = [reader.take(8)];
  const insert = (id: Section, contents: Uint8Array): void => void parts.push(Uint8Array.of(id), sized(contents));
  while (reader.position < wasm.length) {
    const id = reader.byte();
    const contents = rewrite(id, reader.take(reader.number()), insert);
    if (contents) insert(id, contents);
  }
  return Buffer.concat(parts);
}
