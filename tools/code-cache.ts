// Runs an ordinary program, and saves what was compiled for it, which spares each start from compiling the same:
// the engine's code for the command, the library, the compiler, the JIT and the core, and our code for the source that
// the standard library generated.
// It is a process of its own, because the engine refuses a cache that was made under other flags.
// Usage: code-cache DIRECTORY [--debug]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedName } from "../host/builtins/code.ts";
import type { Assets, Pieces } from "../host/embed/assets.ts";
import { MACHINE_CODE_FILE, saveMachineCode, setEngineFlags, withBranchHints } from "../host/node/machine-code.ts";
import { runBundle } from "../host/node/scripts.ts";
import { packArchive } from "../host/system/archive.ts";

const PROGRAM = "tools/warm-up.py";
/** Only the functions that have run are saved, so the compiler gets more code to work on. */
const COMPILER_SAMPLES = ["host/python/_main.py", "host/python/_time.py"];

const JIT_SAMPLE = `
import difflib, fractions, statistics
difflib.SequenceMatcher(None, "abcd" * 20, "bcda" * 20).ratio()
sum(fractions.Fraction(1, each) for each in range(1, 30)), statistics.NormalDist().inv_cdf(0.3)
`;

const [, , directory, option] = process.argv;
const command = runBundle<typeof import("../host/cli/command.ts")>(directory, "command");
const compiler = runBundle<Pieces["compiler"]>(directory, "compiler");
const jit = runBundle<Pieces["jit"]>(directory, "jit");
const library = runBundle<typeof import("../host/node/library.ts")>(directory, "library");
const generated = new Map<string, Uint8Array>();
const saveGenerated = (): void => writeFileSync(join(directory, "generated.bin"), packArchive(generated));

const recorder: Pieces["compiler"] = {
  ...compiler.exports,
  compileForCore(lookupName, ...request) {
    const compiled = compiler.exports.compileForCore(lookupName, ...request);
    const name = generatedName(request);
    if (name && compiled.code && !compiled.report) generated.set(name, compiled.code.slice());
    return compiled;
  },
};

function run(args: string[], assets: Assets): void {
  if (command.exports.execute(["-IB", ...args], () => assets, directory))
    throw new Error(`krait ${args.join(" ")} failed`);
}

async function embed(wasmModule?: WebAssembly.Module): Promise<void> {
  const { run } = library.exports.load(directory);
  const modules = { host: { echo: (value: unknown) => value } };
  const inputs = { record: { name: "é", values: [1, 2.5, null, true] } };
  await run("import host\nprint(record)\nhost.echo(record)", { wasmModule, modules, inputs, stdout: () => {} });
}

async function warmUp(): Promise<void> {
  // Without the baseline compiler, each function of the core is optimised when it is first called.
  setEngineFlags("--no-liftoff");
  const built = withBranchHints(() => command.exports.loadCommandAssets(directory));
  const piece = <Name extends keyof Pieces>(name: Name) =>
    (name === "compiler" ? recorder : name === "jit" ? jit.exports : built.piece(name)) as Pieces[Name];
  const recording = { ...built, generated: undefined, piece };
  run([PROGRAM], recording);
  saveGenerated();
  run(["-c", "pass"], recording);
  run(["--jit-eager", "-c", JIT_SAMPLE], { ...built, piece });
  await embed(built.core);
  setEngineFlags("--liftoff --wasm-tier-up --wasm-dynamic-tiering");
  saveMachineCode(join(directory, MACHINE_CODE_FILE), built.core);
  run(["-c", "pass"], command.exports.loadCommandAssets(directory));
}

async function main(): Promise<void> {
  // A debug build has to succeed even if its core cannot run the program.
  if (option === "--debug") saveGenerated();
  else await warmUp();
  for (const path of COMPILER_SAMPLES) {
    compiler.exports.compileForCore(undefined, readFileSync(path), false, [path, "exec", 0, 0, -1], 0);
  }
  // This comes last, since the engine drops the code of functions that have not run for a while.
  if (option !== "--debug") await embed();
  for (const [name, { script }] of Object.entries({ command, library, compiler, jit })) {
    writeFileSync(join(directory, `${name}.cache`), script.createCachedData());
  }
}

void main();
