// The option `packages`.
import { CompiledInMemory } from "../builtins/compiled-modules.ts";
import type { Assets } from "./assets.ts";
import { Manner } from "./calls.ts";
import { Interpreter } from "./interpreter.ts";
import type { Surroundings } from "./surroundings.ts";
import type { PythonOptions } from "./types.ts";
import { PACKAGES_FOLDER, placeFiles, trialFor } from "../packages/trial.ts";

const compiledModules = new CompiledInMemory(PACKAGES_FOLDER);

async function download(place: string | URL): Promise<Uint8Array> {
  const response = await fetch(place);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function createWithPackages(
  surroundings: Surroundings,
  plainAssets: Assets,
  options: PythonOptions,
  signal: AbortSignal | undefined,
): Promise<Interpreter> {
  const assets = { ...plainAssets, compiledModules };
  if (options.snapshot) throw new TypeError("a snapshot has its own packages, and cannot be given more");
  await assets.downloadPiece?.("packages");
  const { files } = await assets.piece("packages").gather(options.packages!, {
    index: options.packageIndex,
    progress: options.onPackageProgress,
    signal,
    readFile: surroundings.readFile ?? download,
    async tryImports(modules, files) {
      const trial = trialFor(modules, files);
      const { driver } = Interpreter.create(surroundings, assets, trial.options);
      try {
        await driver.perform(
          driver.helper("run", [trial.code, "<trial>", null], Manner.Asynchronous, { signal }),
          false,
        );
      } finally {
        driver.dispose();
      }
    },
  });
  const all = { ...placeFiles(files), ...options.files };
  const interpreter = Interpreter.create(surroundings, assets, { ...options, files: all });
  interpreter.prepare("use_packages", PACKAGES_FOLDER);
  return interpreter;
}
