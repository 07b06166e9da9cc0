// Writes the folder that a Worker imports.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LEFT_OUT } from "../../edge/app.ts";
import { loadLibrary } from "../../node/assets.ts";
import { packArchive } from "../../system/archive.ts";
import {
  ALWAYS_NEEDED,
  closureOf,
  libraryFilesOf,
  modulesNamedIn,
  packageOf,
  PIECE_PREFIX,
} from "../../web/imports.ts";
import { UsageError } from "../options.ts";
import type { Frozen } from "./freeze.ts";

type Folder = Map<string, Uint8Array | string>;

const HEADING = "// Written by `krait build`.\n";
/** All that a build writes. Nothing else in the folder is touched. */
const OWN_FILE =
  /^(index\.js|index\.d\.ts|runtime\.js|core\.wasm|(snapshot|library)\.bin|unit-\d+\.wasm|piece-\w+\.js)$/;
/** The library imports some modules only inside functions. One that brings no more than this many bytes is shipped. */
const LARGEST_LAZY_IMPORT = 160 << 10;

const DECLARATIONS = `${HEADING}import type { Python, PythonOptions } from "krait";
export { currentCall, LimitError, PythonError } from "krait";
/** Gives a fresh interpreter, in which the app has been imported. Call it in a request. */
export function createApp(options?: PythonOptions): Promise<Python>;
`;

/** What tools/web/build.ts has found out about the library. */
interface Needs {
  needs: [file: string, needed: string[]][];
  pieces: Record<string, string>;
}

/** The library's files and the pieces that a request may need, beyond what the snapshot holds. */
function chooseLibrary(directory: string, needs: Map<string, string[]>, named: string[], loaded: string[]) {
  const { code, sources } = loadLibrary(directory);
  const filesOf = (modules: string[]): string[] => modules.flatMap(libraryFilesOf).filter((file) => needs.has(file));
  const present = new Set(filesOf(loaded));
  const reach = (files: string[]): string[] =>
    [...closureOf(files, needs, present)].filter((file) => !present.has(file));
  const sizeOf = (files: string[]): number =>
    files.reduce((total, file) => total + (code.sizeOf(file) ?? (file.startsWith(PIECE_PREFIX) ? Infinity : 0)), 0);

  const chosen = new Set(reach(filesOf([...ALWAYS_NEEDED, "traceback", ...named])));
  for (const file of present) for (const need of needs.get(file)!) if (need.startsWith(PIECE_PREFIX)) chosen.add(need);
  const lazy = [...present, ...chosen].flatMap((file) => {
    const text = new TextDecoder().decode(sources.read(file));
    return filesOf(modulesNamedIn(text, packageOf(file)));
  });
  const extras = [...new Set([...lazy, ...code.names.filter((file) => file.startsWith("encodings/"))])]
    .map((file) => reach([file]).filter((each) => !chosen.has(each)))
    .filter((files) => sizeOf(files) <= LARGEST_LAZY_IMPORT && !files.some((file) => file.includes("_codecs_")));
  for (const file of extras.flat()) chosen.add(file);

  const files = new Map([...chosen].flatMap((file) => (code.sizeOf(file) ? [[file, code.read(file)!] as const] : [])));
  const leftOut = [...needs.keys()].filter((file) => !chosen.has(file));
  files.set(LEFT_OUT, new TextEncoder().encode(JSON.stringify(leftOut)));
  const pieces = [...chosen].filter((file) => file.startsWith(PIECE_PREFIX));
  return { archive: packArchive(files), pieces: pieces.map((file) => file.slice(PIECE_PREFIX.length)) };
}

/** `directory` is the package's build. `named` are the modules that the app's source imports. */
export function appFolder(directory: string, { snapshot, units, loaded }: Frozen, named: string[]): Folder {
  const read = (path: string): Buffer => readFileSync(join(directory, path));
  const known = JSON.parse(read("web/needs.json").toString()) as Needs;
  const { archive, pieces } = chooseLibrary(directory, new Map(known.needs), named, loaded);
  const index = [
    `import { defineApp } from "./runtime.js";`,
    `import core from "./core.wasm";`,
    `import snapshot from "./snapshot.bin";`,
    `import library from "./library.bin";`,
    ...pieces.map((name) => `import * as ${name} from "./piece-${name}.js";`),
    ...units.map((_, number) => `import unit${number} from "./unit-${number}.wasm";`),
    ``,
    `const pieces = { ${pieces.join(", ")} };`,
    `const units = [${units.map(([tableIndex], number) => `[unit${number}, ${tableIndex}]`).join(", ")}];`,
    `export const { createApp, currentCall, PythonError, LimitError } = defineApp({ core, snapshot, library, pieces, units });`,
  ];
  return new Map<string, Uint8Array | string>([
    ["index.js", `${HEADING}${index.join("\n")}\n`],
    ["index.d.ts", DECLARATIONS],
    ["runtime.js", read("web/app.js")],
    ["core.wasm", read("core.wasm")],
    ["snapshot.bin", snapshot],
    ["library.bin", archive],
    ...pieces.map((name) => [`piece-${name}.js`, read(join("web", known.pieces[name]))] as const),
    ...units.map(([, { bytes }], number) => [`unit-${number}.wasm`, bytes!] as const),
    ...readdirSync(join(directory, "licenses")).map((name) => [`licenses/${name}`, read(`licenses/${name}`)] as const),
  ]);
}

/** Gives what an earlier build has left in the folder. It refuses one where a file of the user's would be overwritten. */
export function earlierBuildIn(out: string): string[] {
  const names = existsSync(out) ? readdirSync(out).filter((name) => OWN_FILE.test(name)) : [];
  const isOurs = names.includes("index.js") && readFileSync(join(out, "index.js"), "utf8").startsWith(HEADING.trim());
  if (names.length && !isOurs)
    throw new UsageError(`${join(out, names[0])} is not from \`krait build\`, and would be lost: choose another --out`);
  return names;
}

export function writeFolder(out: string, folder: Folder): void {
  for (const name of earlierBuildIn(out)) if (!folder.has(name)) rmSync(join(out, name));
  for (const [name, contents] of folder) {
    mkdirSync(dirname(join(out, name)), { recursive: true });
    writeFileSync(join(out, name), contents);
  }
}
