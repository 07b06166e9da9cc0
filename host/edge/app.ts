// What a folder from `krait build` runs. Its index.js imports the parts, and gives them to `defineApp`.
import * as compiler from "../builtins/compiler.ts";
import { PythonException } from "../builtins/values.ts";
import type { Assets, Pieces } from "../embed/assets.ts";
import { interpreterOf, libraryFor } from "../embed/library.ts";
import type { Python, PythonOptions } from "../embed/types.ts";
import { archiveOf, type FileSet } from "../system/archive.ts";
import { moduleNameOf } from "../web/imports.ts";
import { jit } from "./reentry.ts";
import { EDGE } from "./surroundings.ts";

declare const BUILD: string;

/** In an app's archive of code: the names, as JSON, of the library's files that were left out. */
export const LEFT_OUT = "left-out";

export interface AppParts {
  core: WebAssembly.Module;
  snapshot: ArrayBuffer;
  library: ArrayBuffer;
  pieces: Partial<Pieces>;
  /** What the JIT made, each with its place in the core's table. */
  units: [WebAssembly.Module, number][];
}

const NO_FILES: FileSet = { names: [], sizeOf: () => undefined, read: () => undefined };

function assetsOf({ core, library, pieces: given }: AppParts): Assets {
  const archive = archiveOf(new Uint8Array(library));
  const leftOut = new Set(JSON.parse(new TextDecoder().decode(archive.read(LEFT_OUT))) as string[]);
  const pieces: Partial<Pieces> = { compiler, jit, ...given };
  function refuse(module: string): never {
    const advice = `import it in the app, or give \`krait build\` --include ${module}`;
    throw new PythonException("ImportError", [`'${module}' was left out of this build: ${advice}`]);
  }
  return {
    core,
    // Every interpreter comes from a snapshot.
    image: new Uint8Array(),
    // What was left out is still found, so that the error can say what to do.
    code: {
      names: archive.names,
      sizeOf: (name) => archive.sizeOf(name) ?? (leftOut.has(name) ? 0 : undefined),
      read: (name) => archive.read(name),
    },
    sources: NO_FILES,
    piece: <Name extends keyof Pieces>(name: Name) => (pieces[name] ?? refuse("unicodedata")) as Pieces[Name],
    download: (subject, isSource) => (!isSource && leftOut.has(subject) ? refuse(moduleNameOf(subject)) : null),
  };
}

export function defineApp(parts: AppParts) {
  const assets = assetsOf(parts);
  const libraryWith = (extra: Partial<Assets>) =>
    libraryFor({ ...EDGE, build: BUILD, loadAssets: (core = parts.core) => ({ ...assets, ...extra, core }) });
  // Any other snapshot may have other code at the same places of the table.
  const plain = libraryWith({});
  const compiled = libraryWith({ compiled: parts.units.map(([module, index]) => [index, { module }]) });

  async function createApp(options: PythonOptions = {}): Promise<Python> {
    if (options.snapshot) return plain.createPython(options);
    const python = await compiled.createPython({ ...options, snapshot: parts.snapshot });
    interpreterOf(python).prepare("start_app");
    return python;
  }

  const { currentCall, PythonError, LimitError } = plain;
  return { createApp, currentCall, PythonError, LimitError };
}
