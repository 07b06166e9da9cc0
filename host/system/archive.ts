// Many files in one, to be read one at a time: the index's size in four bytes, the index as JSON, then the contents.

/** Gives a range of an archive's bytes. */
export type RangeReader = (offset: number, size: number) => Uint8Array;
type Index = Record<string, [offset: number, size: number]>;

export type FileSet = Pick<Archive, "names" | "sizeOf" | "read">;

export class Archive {
  private loaded?: { index: Index; start: number };

  constructor(private readonly readRange: RangeReader) {}

  private get contents(): { index: Index; start: number } {
    if (this.loaded) return this.loaded;
    const size = new DataView(new Uint8Array(this.readRange(0, 4)).buffer).getUint32(0, true);
    const index = JSON.parse(new TextDecoder().decode(this.readRange(4, size))) as Index;
    return (this.loaded = { index, start: 4 + size });
  }

  get names(): string[] {
    return Object.keys(this.contents.index);
  }

  sizeOf(name: string): number | undefined {
    const { index } = this.contents;
    return Object.hasOwn(index, name) ? index[name][1] : undefined;
  }

  read(name: string): Uint8Array | undefined {
    const size = this.sizeOf(name);
    if (size === undefined) return undefined;
    return this.readRange(this.contents.start + this.contents.index[name][0], size);
  }
}

export function archiveOf(bytes: Uint8Array): Archive {
  return new Archive((offset, size) => bytes.subarray(offset, offset + size));
}

export function packArchive(files: Map<string, Uint8Array>): Uint8Array {
  const index: Index = {};
  let size = 0;
  for (const [name, { length }] of files) {
    index[name] = [size, length];
    size += length;
  }
  const header = new TextEncoder().encode(JSON.stringify(index));
  const packed = new Uint8Array(4 + header.length + size);
  new DataView(packed.buffer).setUint32(0, header.length, true);
  packed.set(header, 4);
  for (const [name, bytes] of files) packed.set(bytes, 4 + header.length + index[name][0]);
  return packed;
}
