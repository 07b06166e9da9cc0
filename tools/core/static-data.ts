// The strings and native definitions that the build lays out at the bottom of memory.

/** Below this address are the singletons of assembly/object/value.ts. */
const STATIC_DATA_START = 256;
const IMMORTAL = 0x40000000;
const STRING_HEADER_SIZE = 24;
const ASCII_FLAG = 0x100;

export class StaticData {
  private buffer = Buffer.alloc(1 << 24);
  private readonly strings = new Map<string, number>();
  end = STATIC_DATA_START + 8;

  constructor() {
    // The strings of one Latin-1 character come first, where the core finds them by arithmetic.
    for (let code = 0; code < 256; code++) this.string(String.fromCharCode(code));
  }

  private reserve(size: number): number {
    const address = this.end;
    this.end += (size + 7) & ~7;
    return address;
  }

  /** The address of an immortal PyStr. Boot follows the chain through the type fields to give each its type. */
  string(text: string): number {
    let address = this.strings.get(text);
    if (address !== undefined) return address;
    if (/[\u0100-\uffff]/.test(text)) throw new Error(`a string in the core must be Latin-1: ${JSON.stringify(text)}`);
    const flags = /[\u0080-\u00ff]/.test(text) ? 0 : ASCII_FLAG;
    address = this.words([IMMORTAL, this.buffer.readUInt32LE(STATIC_DATA_START), text.length, flags, 0, 0], text);
    this.buffer.write(text, address + STRING_HEADER_SIZE, "latin1");
    this.buffer.writeUInt32LE(address, STATIC_DATA_START);
    this.strings.set(text, address);
    return address;
  }

  words(values: number[], tail = ""): number {
    const address = this.reserve(values.length * 4 + tail.length);
    values.forEach((value, index) => this.buffer.writeUInt32LE(value >>> 0, address + index * 4));
    return address;
  }

  /** The bytes from address 0. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.end);
  }
}
