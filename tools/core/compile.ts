// Compiles the transformed source to Wasm.
import { readFile } from "node:fs/promises";
import { join, posix, relative } from "node:path";
import asc from "assemblyscript/asc";

/** The compiler's own data goes at `memoryBase`. */
export async function compile(sources: Map<string, string>, memoryBase: number): Promise<Uint8Array> {
  const outputs = new Map<string, Uint8Array>();
  const { error, stderr } = await asc.main(["--memoryBase", String(memoryBase), "--outFile", "core.wasm"], {
    readFile: async (name, base) =>
      sources.get(posix.normalize(relative(".", join(base, name)).replaceAll("\\", "/"))) ??
      (await readFile(join(base, name), "utf8").catch(() => null)),
    writeFile: (name, contents) => void outputs.set(name, contents as Uint8Array),
  });
  const messages = stderr
    .toString()
    .replace(/^INFO AS210[^]*?\n\n/gm, "")
    .replace(/^\s*:\n/gm, "");
  if (error || messages.trim()) throw new Error(`${messages}${error?.message ?? ""}`);
  return outputs.get("core.wasm")!;
}
