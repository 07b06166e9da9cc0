// The streams under host/python/zlib.py.
import * as deflating from "pako/lib/zlib/deflate.js";
import * as inflating from "pako/lib/zlib/inflate.js";
import ZStream from "pako/lib/zlib/zstream.js";
import type { HostObject, Made } from "../objects.ts";
import type { HostValue } from "../values.ts";

const OK = 0;
const NO_FLUSH = 0;
const NEEDS_DICTIONARY = 2;
const BAD_OPTION = "Invalid initialization option";
const BAD_DICTIONARY = "Invalid dictionary";
const STEPS_PER_BYTE_DEFLATED = 4;
/** From this level up, the search for a match can take many microseconds for each byte. */
const THOROUGH_LEVEL = 7;
const THOROUGH_APPETITE = 8192;
const INFLATE_STATE_SIZE = 48 << 10;
/** Shared, since a reply is marshalled before the next call. */
const output = new Uint8Array(1 << 18);

type DeflateOptions = [level: number, method: number, windowBits: number, memoryLevel: number, strategy: number];

/** A deflating stream that is no longer used, since its buffers take longer to make than short data takes to compress. */
let spare: { options: DeflateOptions; stream: ZStream } | undefined;

export const appetiteAt = (level: number): number => (level >= THOROUGH_LEVEL ? THOROUGH_APPETITE : Infinity);

function aim(stream: ZStream, input: Uint8Array, room: number): void {
  stream.input = input;
  stream.avail_in = input.length;
  stream.output = output;
  stream.avail_out = room;
  stream.next_in = stream.next_out = 0;
}

class Stream implements HostObject {
  close?: () => void;

  constructor(
    private readonly stream: ZStream,
    private readonly step: typeof deflating.deflate,
    readonly size: number,
    private readonly dictionary?: Uint8Array,
    /** The most input that one run takes. */
    private readonly appetite = Infinity,
  ) {}

  copy(): HostObject {
    return new Stream(structuredClone(this.stream), this.step, this.size, this.dictionary, this.appetite);
  }

  /** Gives zlib's status and message, how much input was taken, the output, and whether that filled its room. */
  run(input: Uint8Array, flush: number, wanted: number): [number, HostValue] {
    const { stream, step, dictionary } = this;
    if (input.length > this.appetite) [input, flush] = [input.subarray(0, this.appetite), NO_FLUSH];
    const room = wanted >= 0 ? Math.min(wanted, output.length) : output.length;
    aim(stream, input, room);
    let status = step(stream, flush);
    if (status === NEEDS_DICTIONARY && dictionary) {
      status = inflating.inflateSetDictionary(stream, dictionary);
      if (status === OK) status = step(stream, flush);
    }
    stream.input = stream.output = null;
    const { next_in: taken, next_out: made } = stream;
    const steps = made + taken * (step === deflating.deflate ? STEPS_PER_BYTE_DEFLATED : 1);
    return [steps, [status, stream.msg, taken, output.subarray(0, made), made === room]];
  }
}

/** pako clears its table of hashes an entry at a time, which takes most of a short call. So it is given none. */
function resetDeflating(stream: ZStream): number {
  const { state } = stream;
  const { head } = state;
  state.head = head.subarray(0, 0);
  const status = deflating.deflateReset(stream);
  state.head = head.fill(0);
  return status;
}

function takeDeflating(options: DeflateOptions): ZStream | undefined {
  const reused = spare?.options.every((option, index) => option === options[index]) ? spare.stream : undefined;
  const stream = reused ?? new ZStream();
  spare = undefined;
  // The last argument picks zlib's own hash of strings, and so its exact output.
  const status = reused ? resetDeflating(reused) : deflating.deflateInit2(stream, ...options, true);
  stream.msg = "";
  return status === OK ? stream : undefined;
}

export function deflate(
  level: number,
  method: number,
  windowBits: number,
  memoryLevel: number,
  strategy: number,
  dictionary: Uint8Array | null,
): Made {
  const options: DeflateOptions = [level, method, windowBits, memoryLevel, strategy];
  const stream = takeDeflating(options);
  if (!stream) return BAD_OPTION;
  if (dictionary && deflating.deflateSetDictionary(stream, dictionary) !== OK) return BAD_DICTIONARY;
  const size = (4 << (Math.abs(windowBits) & 15)) + (512 << memoryLevel) + 8192;
  const made = new Stream(stream, deflating.deflate, size, undefined, appetiteAt(level));
  made.close = () => void (spare = { options, stream });
  return made;
}

export function inflate(windowBits: number, dictionary: Uint8Array | null): Made {
  const stream = new ZStream();
  if (inflating.inflateInit2(stream, windowBits) !== OK) return BAD_OPTION;
  // A raw stream has no header to ask for its dictionary.
  if (dictionary && windowBits < 0 && inflating.inflateSetDictionary(stream, dictionary) !== OK) return BAD_DICTIONARY;
  return new Stream(stream, inflating.inflate, INFLATE_STATE_SIZE + (dictionary?.length ?? 0), dictionary ?? undefined);
}
