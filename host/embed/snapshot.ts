// A snapshot: a line that names the build, the host's state as JSON, the files, the memory image and a checksum.
// Each of the middle three comes after its size, and is padded.

const MARK = "Krait snapshot ";
const HEADER_SIZE = 64;
const CHECKSUM_SIZE = 16;

export interface Snapshot<State> {
  state: State;
  files: Uint8Array;
  image: Uint8Array;
}

/** Snapshots that have passed their check, which takes a good part of the time of restoring one. */
const sound = new WeakSet<object>();

/** What a part takes, with its size and its padding. */
const spanOf = (size: number): number => Math.ceil((8 + size) / CHECKSUM_SIZE) * CHECKSUM_SIZE;

/** Without the product, blocks that had moved would often give the same sum. */
function mixed(sum: number, word: number): number {
  const product = Math.imul(sum ^ word, 0x9e3779b1);
  return (product << 13) | (product >>> 19);
}

/** Of all but the checksum's own place, at the end. It finds damage, not forgery. */
function checksumOf(bytes: Uint8Array): Uint8Array {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, (bytes.length - CHECKSUM_SIZE) >> 2);
  // Sums that met their own values would be zero, so without the length zeros could be added at the end.
  let [first, second, third, fourth] = [bytes.length, 2, 3, 4];
  for (let index = 0; index < words.length; index += 4) {
    first = mixed(first, words[index]);
    second = mixed(second, words[index + 1]);
    third = mixed(third, words[index + 2]);
    fourth = mixed(fourth, words[index + 3]);
  }
  return new Uint8Array(Int32Array.of(first, second, third, fourth).buffer);
}

export function packSnapshot(build: string, { state, files, image }: Snapshot<unknown>): Uint8Array {
  const encoder = new TextEncoder();
  const parts = [encoder.encode(JSON.stringify(state)), files, image];
  const bytes = new Uint8Array(parts.reduce((total, part) => total + spanOf(part.length), HEADER_SIZE + CHECKSUM_SIZE));
  const view = new DataView(bytes.buffer);
  encoder.encodeInto(`${MARK}${build}\n`, bytes);
  let position = HEADER_SIZE;
  for (const part of parts) {
    view.setUint32(position, part.length, true);
    bytes.set(part, position + 8);
    position += spanOf(part.length);
  }
  bytes.set(checksumOf(bytes), position);
  return bytes;
}

export function unpackSnapshot<State>(build: string, given: Uint8Array | ArrayBuffer): Snapshot<State> {
  const isUsable = ArrayBuffer.isView(given) && given.byteOffset % 4 === 0;
  const bytes = isUsable ? given : new Uint8Array(given);
  const decoder = new TextDecoder();
  const [line] = decoder.decode(bytes.subarray(0, HEADER_SIZE)).split("\n");
  if (!line.startsWith(MARK)) throw new Error("this is not a Krait snapshot");
  const maker = line.slice(MARK.length);
  if (maker !== build) {
    throw new Error(`this snapshot is from another build, Krait ${maker}, and this is Krait ${build}: make it again`);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isWhole = bytes.length > HEADER_SIZE && bytes.length % CHECKSUM_SIZE === 0;
  const matches = (): boolean => checksumOf(bytes).every((byte, index) => byte === bytes.at(index - CHECKSUM_SIZE));
  if (!isWhole || !(sound.has(given) || matches())) throw new Error("this snapshot is damaged");
  sound.add(given);
  let position = HEADER_SIZE;
  const [state, files, image] = [0, 1, 2].map(() => {
    const size = view.getUint32(position, true);
    const part = bytes.subarray(position + 8, position + 8 + size);
    position += spanOf(size);
    return part;
  });
  return { state: JSON.parse(decoder.decode(state)) as State, files, image };
}
