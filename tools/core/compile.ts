// Compiles the core to Wasm.
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import asc from "assemblyscript/asc";
import { cached } from "../cache.ts";
import { unicodeTablesSource } from "../unicode/tables.ts";
import { instructionsSource } from "./instructions.ts";
import { loopSource } from "./loop.ts";
import { coldFunctions, optimizeCore } from "./optimize.ts";
import { Project } from "./project.ts";
import { StaticData } from "./static-data.ts";
import { REGISTRY_PATH, registrySource, transform } from "./transform.ts";

export interface CoreOptions {
  /** Poison freed memory, and trap on its use. */
  debug: boolean;
  optimize: boolean;
  /** Where to leave the transformed source, which the compiler's messages quote. */
  sourceDirectory: string;
}

export interface Core {
  wasm: Uint8Array;
  /** To be copied to address 0 before booting. */
  staticData: Uint8Array;
}

const unicodeTables = await cached("unicode-tables", ["tools/unicode"], unicodeTablesSource);

export function readProject(debug = false): Project {
  const project = Project.read();
  project.add("assembly/generated/options.ts", `@inline export const DEBUG: bool = ${debug};`);
  project.add("assembly/generated/unicode.ts", unicodeTables);
  project.add("assembly/generated/instructions.ts", instructionsSource(project));
  project.add("assembly/generated/loop.ts", loopSource(project));
  project.add(REGISTRY_PATH, registrySource());
  return project;
}

export async function compileCore({ debug, optimize: thoroughly, sourceDirectory }: CoreOptions): Promise<Core> {
  const data = new StaticData();
  const project = readProject(debug);
  const sources = transform(project, data);
  for (const [path, text] of sources) {
    mkdirSync(dirname(join(sourceDirectory, path)), { recursive: true });
    writeFileSync(join(sourceDirectory, path), text);
  }
  const outputs = new Map<string, Uint8Array>();
  const { error, stderr } = await asc.main(["--memoryBase", String(data.end), "--outFile", "core.wasm"], {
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
  return { wasm: optimizeCore(outputs.get("core.wasm")!, thoroughly, coldFunctions(project)), staticData: data.bytes };
}
