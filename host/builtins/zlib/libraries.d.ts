// pako's port of zlib's own interface, for which it has no types.

declare module "pako/lib/zlib/zstream.js" {
  export default class ZStream {
    input: Uint8Array | null;
    next_in: number;
    avail_in: number;
    output: Uint8Array | null;
    next_out: number;
    avail_out: number;
    msg: string;
    /** Only that of a deflating stream has a table in `head`. */
    state: { head: Uint16Array };
  }
}

declare module "pako/lib/zlib/deflate.js" {
  import type ZStream from "pako/lib/zlib/zstream.js";
  export function deflateInit2(
    stream: ZStream,
    level: number,
    method: number,
    windowBits: number,
    memoryLevel: number,
    strategy: number,
    legacyHash: boolean,
  ): number;
  export function deflateReset(stream: ZStream): number;
  export function deflateSetDictionary(stream: ZStream, dictionary: Uint8Array): number;
  export function deflate(stream: ZStream, flush: number): number;
}

declare module "pako/lib/zlib/inflate.js" {
  import type ZStream from "pako/lib/zlib/zstream.js";
  export function inflateInit2(stream: ZStream, windowBits: number): number;
  export function inflateSetDictionary(stream: ZStream, dictionary: Uint8Array): number;
  export function inflate(stream: ZStream, flush: number): number;
}

/** The bundler gives the file's bytes. */
declare module "@zip.js/zip.js/dist/zip-module.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
