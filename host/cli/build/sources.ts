// Finds the app's own files. Only what it imports or is told to include goes in, so nothing else of its folder is shipped.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { candidateFiles, modulesNamedIn, packageOf } from "../../web/imports.ts";
import { UsageError } from "../options.ts";

export const APP_FOLDER = "/app";

export interface Sources {
  /** By their paths in the interpreter. */
  files: Record<string, Uint8Array>;
  /** Every module that an import anywhere in them names. */
  modules: string[];
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
const isHidden = (name: string): boolean => /(^|\/)(\.|__pycache__\/)/.test(name);

function filesUnder(root: string, name: string): string[] {
  if (isFile(join(root, name))) return [name];
  return readdirSync(join(root, name), { recursive: true, encoding: "utf8" })
    .map((each) => each.replaceAll("\\", "/"))
    .filter((each) => !isHidden(each) && isFile(join(root, name, each)))
    .map((each) => (name ? `${name}/${each}` : each));
}

/** `includes` are paths beside the app, or names of modules. `path` has more folders to import from. */
export function findSources(app: string, includes: string[], path: string[]): Sources {
  const home = dirname(resolve(app));
  const files: Sources["files"] = {};
  const modules = new Set<string>();
  const wholePackages = new Set<string>();

  function add(root: string, name: string): void {
    if (`${APP_FOLDER}/${name}` in files) return;
    const bytes = (files[`${APP_FOLDER}/${name}`] = readFileSync(join(root, name)));
    if (!name.endsWith(".py") && name !== basename(app)) return;
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
    for (const module of modulesNamedIn(text, packageOf(name))) modules.add(module);
    // Calling a coroutine function from JavaScript needs an event loop.
    if (/\basync\s+def\b/.test(text)) modules.add("asyncio");
  }

  add(home, basename(app));
  for (const each of includes) {
    const name = relative(home, each).replaceAll("\\", "/");
    if (!existsSync(each) && /^\w+(\.\w+)*$/.test(each)) modules.add(each);
    else if (!existsSync(each)) throw new UsageError(`--include ${each}: there is no such file or folder`);
    else if (name.startsWith("..") || isAbsolute(name)) throw new UsageError(`--include ${each} is outside ${home}`);
    else for (const file of filesUnder(home, name)) add(home, file);
  }
  for (const module of modules) {
    const candidates = candidateFiles(module);
    const root = [home, ...path].find((folder) => candidates.some((name) => isFile(join(folder, name))));
    if (!root) continue;
    for (const name of candidates) if (isFile(join(root, name))) add(root, name);
    // A package from elsewhere is taken whole, since it may import by name and read its own data.
    const [top] = module.split(".");
    if (root !== home && isFile(join(root, top, "__init__.py")) && !wholePackages.has(top)) {
      wholePackages.add(top);
      for (const name of filesUnder(root, top)) add(root, name);
    }
  }
  return { files, modules: [...modules] };
}
