// Compiles the core to Wasm, and checks the result.
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { cached } from "../cache.ts";
import { unicodeTablesSource } from "../unicode/tables.ts";
import { instructionsSource } from "./instructions.ts";
import { loopSource } from "./loop.ts";
import { Project } from "./project.ts";
import { StaticData } from "./static-data.ts";
import { threadJumps } from "./thread-jumps.ts";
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

function checkModule(module: binaryen.Module, isOptimized: boolean): void {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const { name } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    if (name.startsWith("~lib/rt/")) throw new Error(`the core uses AssemblyScript's own allocator: ${name}`);
  }
  if (isOptimized && !/\(br_table(\s+\S+){100}/.test(loopText(module))) throw new Error("dispatch is not a br_table");
  for (let index = 0; index < module.getNumGlobals(); index++) {
    const { name, mutable } = binaryen.getGlobalInfo(module.getGlobalByIndex(index));
    // The library's own globals are scratch space within one call.
    if (mutable && !name.startsWith("~")) throw new Error(`${name} is not a constant, so a memory image would miss it`);
  }
}

function loopText(module: binaryen.Module): string {
  return binaryen.emitText(binaryen.getFunctionInfo(module.getFunction("assembly/generated/loop/interpret")).body);
}

/** Accessors of fields are functions too, until they are inlined. */
function calledByLoop(module: binaryen.Module): Set<string> {
  const names = [...loopText(module).matchAll(/\(call \$"?([^\s")]+)/g)].map(([, name]) => name);
  return new Set(names.filter((name) => !name.includes("#")));
}

function optimize(module: binaryen.Module, thoroughly: boolean): void {
  binaryen.setDebugInfo(true);
  binaryen.setFastMath(false);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  module.runPasses(["remove-unused-module-elements"]);
  if (!thoroughly) {
    // Enough to keep stack frames small and dispatch quick.
    module.runPasses(["remove-unused-names", "precompute", "remove-unused-brs", "coalesce-locals"]);
    return;
  }
  // What is out of line in the source stays out of the loop, where it would cost registers.
  for (const name of calledByLoop(module)) {
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
  // A call is dear in V8, which saves no registers across one.
  binaryen.setOptimizeLevel(3);
  binaryen.setOneCallerInlineMaxSize(400);
  binaryen.setAlwaysInlineMaxSize(6);
  binaryen.setFlexibleInlineMaxSize(50);
  module.optimize();
}

export async function compileCore({ debug, optimize: thoroughly, sourceDirectory }: CoreOptions): Promise<Core> {
  const data = new StaticData();
  const sources = transform(readProject(debug), data);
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
  const module = binaryen.readBinary(outputs.get("core.wasm")!);
  const { MutableGlobals, SignExt, NontrappingFPToInt, BulkMemory, BulkMemoryOpt, SIMD128 } = binaryen.Features;
  module.setFeatures(MutableGlobals | SignExt | NontrappingFPToInt | BulkMemory | BulkMemoryOpt | SIMD128);
  optimize(module, thoroughly);
  checkModule(module, thoroughly);
  return { wasm: thoroughly ? threadJumps(module.emitBinary()) : module.emitBinary(), staticData: data.bytes };
}
