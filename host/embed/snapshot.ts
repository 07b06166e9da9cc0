// A snapshot: a line that names the build, a checksum, then the host's state as JSON, the files and the memory image.
// Each of those three comes after its size, and is padded to a whole number of words.

const MARK = "Krait snapshot ";
const HEADER_SIZE = 64;

export interface Snapshot<State> {
  state: State;
  files: Uint8Array;
  image: Uint8Array;
}

/** Snapshots that have passed their check, which takes a good part of the time of restoring one. */
const sound = new WeakSet<object>();

const padded = (size: number): number => Math.ceil(size / 8) * 8;

/** It finds damage, not forgery. */
function checksumOf(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let even = 0;
  let odd = 0;
  for (let index = 0; index + 1 < words.length; index += 2) {
    even = (((even << 5) | (even >>> 27)) + words[index]) | 0;
    odd = (((odd << 7) | (odd >>> 25)) + words[index + 1]) | 0;
  }
  return even ^ odd;
}

export function packSnapshot(build: string, { state, files, image }: Snapshot<unknown>): Uint8Array {
  const encoder = new TextEncoder();
  const parts = [encoder.encode(JSON.stringify(state)), files, image];
  const bytes = new Uint8Array(parts.reduce((total, part) => total + 8 + padded(part.length), HEADER_SIZE));
  const view = new DataView(bytes.buffer);
  encoder.encodeInto(`${MARK}${build}\n`, bytes);
  let position = HEADER_SIZE;
  for (const part of parts) {
    view.setUint32(position, part.length, true);
    bytes.set(part, position + 8);
    position += 8 + padded(part.length);
  }
  view.setInt32(HEADER_SIZE - 4, checksumOf(bytes.subarray(HEADER_SIZE)), true);
  return bytes;
}

export function unpackSnapshot<State>(build: string, given: Uint8Array | ArrayBuffer): Snapshot<State> {
  const isUsable = ArrayBuffer.isView(given) && given.byteOffset % 4 === 0;
  const bytes = isUsable ? given : new Uint8Array(given);
  const decoder = new TextDecoder();
  const [line] = decoder.decode(bytes.subarray(0, HEADER_SIZE - 4)).split("\n");
  if (!line.startsWith(MARK)) throw new Error("this is not a Krait snapshot");
  const maker = line.slice(MARK.length);
  if (maker !== build) {
    throw new Error(`this snapshot is from another build, Krait ${maker}, and this is Krait ${build}: make it again`);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isWhole = bytes.length > HEADER_SIZE && bytes.length % 8 === 0;
  const matches = (): boolean => view.getInt32(HEADER_SIZE - 4, true) === checksumOf(bytes.subarray(HEADER_SIZE));
  if (!isWhole || !(sound.has(given) || matches())) throw new Error("this snapshot is damaged");
  sound.add(given);
  let position = HEADER_SIZE;
  const [state, files, image] = [0, 1, 2].map(() => {
    const size = view.getUint32(position, true);
    position += 8 + padded(size);
    return bytes.subarray(position - padded(size), position - padded(size) + size);
  });
  return { state: JSON.parse(decoder.decode(state)) as State, files, image };
}
