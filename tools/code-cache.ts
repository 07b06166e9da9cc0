// Saves the engine's own code for the compiler and the core, which spares each start from compiling them. Only what has
// run is saved, so an ordinary program runs first. Usage: code-cache DIRECTORY [--core]
// It runs as a process of its own, because the engine refuses a cache that was made under other flags.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nodePlatform } from "../host/cli/platform.ts";
import type { Assets, Pieces } from "../host/embed/assets.ts";
import { hashKeyFor } from "../host/embed/hash-key.ts";
import { Runtime } from "../host/embed/runtime.ts";
import { MACHINE_CODE_FILE, saveMachineCode, setEngineFlags } from "../host/machine-code.ts";
import { loadAssets, runPiece } from "../host/node.ts";

const COMPILER_SAMPLES = ["host/python/_main.py", "host/python/_time.py"];
const PROGRAM = "tools/warm-up.py";

const [, , directory, option] = process.argv;
const { script, piece: compiler } = runPiece(directory, "compiler");
for (const path of [...COMPILER_SAMPLES, PROGRAM]) {
  compiler.compileForCore(undefined, readFileSync(path), false, [path, "exec", 0, 0, -1], 0);
}

function warmUp(): WebAssembly.Module {
  const loaded = loadAssets(directory);
  const assets: Assets = {
    ...loaded,
    piece: <Name extends keyof Pieces>(name: Name) =>
      (name === "compiler" ? compiler : loaded.piece(name)) as Pieces[Name],
  };
  const runtime = new Runtime(assets, nodePlatform()).restore(hashKeyFor());
  const settings = { argv: [PROGRAM], originalArgv: [], executable: "", unbuffered: false, holdsDirectories: false };
  const lists = { flags: [], warnings: [], extras: [], path: [] };
  const outcome = runtime.call("_main", "main", "file", PROGRAM, Object.entries({ ...settings, ...lists }));
  if (outcome.state !== "returned" || outcome.value) throw new Error(`${PROGRAM} failed`);
  return assets.core;
}

if (option === "--core") {
  // Without the baseline compiler, each function is optimised when it is first called.
  setEngineFlags("--no-liftoff");
  const core = warmUp();
  setEngineFlags("--liftoff --wasm-tier-up --wasm-dynamic-tiering");
  saveMachineCode(join(directory, MACHINE_CODE_FILE), core);
}
writeFileSync(join(directory, "compiler.cache"), script.createCachedData());
