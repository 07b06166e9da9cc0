// `krait build`.
import { readFileSync } from "node:fs";
import { basename, delimiter } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { EDGE } from "../../edge/surroundings.ts";
import { load } from "../../node/library.ts";
import { packagesFolder } from "../locations.ts";
import { UsageError } from "../options.ts";
import { appFolder, earlierBuildIn, writeFolder } from "./folder.ts";
import { freeze } from "./freeze.ts";
import { APP_FOLDER, findSources } from "./sources.ts";

const USAGE = "usage: krait build app.py --out DIR [--warmup FILE] [--include PATH|MODULE]... [--module NAME[:F,G]]...";
const HELP = `${USAGE}

Imports an app, and writes a folder for an edge host: import { createApp } from "./DIR/index.js"

  --out DIR            where to write
  --warmup FILE        a program that calls the app's functions; what gets hot is shipped compiled
  --include PATH       ship a data file or a folder that is beside the app
  --include MODULE     ship a module that no import statement names
  --module NAME[:F,G]  a module, with these functions, that createApp's option modules will supply

The app and the warm-up see none of this machine's environment, and only the files that are shipped.`;

const OPTIONS = {
  out: { type: "string" },
  warmup: { type: "string" },
  include: { type: "string", multiple: true },
  module: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
} as const;

/** A snapshot binds a module's functions again by their names. */
function standIns(declarations: string[]): Record<string, object> {
  return Object.fromEntries(
    declarations.map((declaration) => {
      const [name, functions] = declaration.split(":");
      const standIn = (member: string) => (): never => {
        throw new Error(`${name}.${member} exists only in a request`);
      };
      return [name, Object.fromEntries((functions?.split(",") ?? []).map((member) => [member, standIn(member)]))];
    }),
  );
}

const megabytes = (size: number): string => `${(size / 1e6).toFixed(2)} MB`;

async function build(directory: string, library: ReturnType<typeof load>, args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(HELP);
  if (positionals.length !== 1) throw new UsageError("name one Python file, which is the app");
  if (!values.out) throw new UsageError("name the folder to write with --out");
  earlierBuildIn(values.out);
  const [app] = positionals;
  const path = [...(process.env.PYTHONPATH?.split(delimiter) ?? []), packagesFolder()].filter(Boolean);
  const { files, modules } = findSources(app, values.include ?? [], path);
  const warmup = values.warmup ? { source: readFileSync(values.warmup), path: basename(values.warmup) } : undefined;
  const limits = { timeoutMs: Infinity };
  using python = await library.createPython({ files, modules: standIns(values.module ?? []), jit: false, limits });
  const frozen = await freeze(python, `${APP_FOLDER}/${basename(app)}`, warmup);
  const folder = appFolder(directory, frozen, modules);
  writeFolder(values.out, folder);

  const shipped = [...folder].filter(([name]) => /\.(js|wasm|bin)$/.test(name));
  const size = shipped.reduce((total, [, contents]) => total + gzipSync(contents).length, 0);
  console.log(`${values.out}: ${megabytes(size)} gzipped, with ${frozen.units.length} compiled functions and loops`);
  if (warmup && !frozen.units.length) console.error("krait build: the warm-up is too short to make anything hot");
  if (frozen.snapshot.length > EDGE.limits!.maxMemoryBytes!)
    console.error(`krait build: the app starts with ${megabytes(frozen.snapshot.length)}: raise limits.maxMemoryBytes`);
}

export function main(directory: string): void {
  const library = load(directory);
  build(directory, library, process.argv.slice(3)).catch((error: Error & { code?: string }) => {
    const isUsage = error instanceof UsageError || error.code?.startsWith("ERR_PARSE_ARGS");
    const isTheApps = error instanceof library.PythonError && error.type !== "BuildError";
    console.error(
      isTheApps ? error.traceback.trimEnd() : `krait build: ${error.message}${isUsage ? `\n${USAGE}` : ""}`,
    );
    process.exitCode = isUsage ? 2 : 1;
  });
}
