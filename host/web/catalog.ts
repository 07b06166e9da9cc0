// How the library is divided for download. tools/web/ writes the catalog and the packs.
//
// A pack is a JavaScript module, because a dynamic import is the one way to load a file that every bundler follows.

export interface Pack {
  /** Its address, relative to the entry point. */
  path: string;
  /** A piece's exports, or else as the default export a gzipped archive in base 64. */
  load(): Promise<object>;
}

/** The size is -1 for a native module that has no file. The packs are the file's own and those of all that it imports. */
export type Listing = Record<string, [size: number, ...packs: number[]]>;

export interface Catalog {
  packs: Pack[];
  code: Listing;
  sources: Listing;
  /** The pack of each piece that the entry point does not hold. */
  pieces: Record<string, number>;
  /** The pack of what every interpreter needs. */
  start: number;
}

/** The names of what a pack can hold besides the library's code. */
export const SOURCE_PREFIX = "source/";
export const STATIC_IMAGE = "static-image";
export const GENERATED_CODE = "generated";

const failedAddresses = new WeakMap<Pack, string | undefined>();
let retries = 0;

export async function loadPack(pack: Pack): Promise<object> {
  try {
    const address = failedAddresses.get(pack);
    // Some browsers remember that an import has failed, so a second try needs another address.
    return await (address ? pack.load().catch(() => import(`${address}?retry=${++retries}`)) : pack.load());
  } catch (cause) {
    const { message } = cause as Error;
    failedAddresses.set(pack, /https?:[^\s?]+\.js/.exec(message)?.[0]);
    throw new Error(`cannot download ${pack.path}: ${message}`, { cause });
  }
}

export async function unpack(module: object): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob((module as { default: string }).default);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Response(bytes).body!.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
