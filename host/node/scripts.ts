// Runs one of the build's bundles, from the engine's own code for it where the build saved that.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { loadBuiltin } from "./builtins.ts";

/** The engine ignores a cache from another version of itself. */
export function runBundle<Exports>(directory: string, name: string): { script: Script; exports: Exports } {
  const [filename, cache] = [join(directory, `${name}.js`), join(directory, `${name}.cache`)];
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (module, require) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} as Exports };
  (script.runInThisContext() as (module: unknown, require: unknown) => void)(module, loadBuiltin);
  return { script, exports: module.exports };
}
