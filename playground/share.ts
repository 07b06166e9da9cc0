// A program in a link. It is in the fragment, so no server sees it.

const PREFIX = "#code=";
const MAX_SIZE = 1 << 20;

export async function linkTo(source: string): Promise<string> {
  const stream = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

/** Gives undefined if the page's address has none, and throws if it is damaged or too long. */
export async function sharedSource(): Promise<string | undefined> {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const text = atob(location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_SIZE) throw new RangeError("the program is too long");
      controller.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(text, (character) => character.charCodeAt(0))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
}
