// Everything that the build makes from assembly/. Loading the compilers takes seconds, so only a cache miss imports it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { boundarySource } from "./boundary.ts";
import { compile } from "./compile.ts";
import { readProject } from "./generated.ts";
import { coldFunctions, optimizeCore } from "./optimize.ts";
import { StaticData } from "./static-data.ts";
import { transform } from "./transform.ts";

/** Where the transformed source is left, since the compiler's messages quote it. */
const SOURCE_FOLDER = "build/source";
/** Pasting these is a third of a quick build's time, and what it makes is no quicker without the optimiser. */
const INLINE_FUNCTION = /@inline(?=\s+(export )?function)/g;

export interface Core {
  wasm: Uint8Array;
  /** To be copied to address 0 before booting. */
  staticData: Uint8Array;
  boundary: string;
  moduleNames: string[];
}

/** Gives no syntax tree, so that the collector is rid of them all before the compiler makes its own. */
function prepare(debug: boolean) {
  const project = readProject(debug);
  const data = new StaticData();
  const texts = [...project.files.values()].map(({ text }) => text);
  return {
    sources: transform(project, data),
    staticData: data.bytes,
    cold: coldFunctions(project),
    boundary: boundarySource(project),
    moduleNames: texts.flatMap((text) => [...text.matchAll(/= defineModule\("(\w+)"\)/g)].map(([, name]) => name)),
  };
}

/** A debug core poisons freed memory, and traps on its use. */
export async function buildCore(debug: boolean, thoroughly: boolean): Promise<Core> {
  const { sources, cold, ...rest } = prepare(debug);
  for (const [path, text] of sources) {
    if (!thoroughly && !path.startsWith("assembly/generated/")) sources.set(path, text.replace(INLINE_FUNCTION, ""));
    mkdirSync(dirname(join(SOURCE_FOLDER, path)), { recursive: true });
    writeFileSync(join(SOURCE_FOLDER, path), text);
  }
  return { ...rest, wasm: optimizeCore(await compile(sources, rest.staticData.length), thoroughly, cold) };
}
