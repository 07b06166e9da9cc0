// Loads an app, warms it up, and takes the snapshot that every request starts from.
import { interpreterOf } from "../../embed/library.ts";
import { packSnapshot, unpackSnapshot } from "../../embed/snapshot.ts";
import type { Python, PythonOptions } from "../../embed/types.ts";
import type { LinkedModule } from "../../jit/install.ts";

declare const BUILD: string;

/** The warm-up is run again while that makes the JIT compile more. */
const MAX_ROUNDS = 12;
const QUIET_ROUNDS = 2;
const ROUNDS_MS = 20_000;
const HEADER_SIZE = 8;
const SILENT = { stdout() {}, stderr() {} };

export interface Warmup {
  source: Uint8Array;
  path: string;
}

export interface Frozen {
  snapshot: Uint8Array;
  units: [index: number, linked: LinkedModule][];
  /** The names of the modules that it has imported. */
  loaded: string[];
}

/** Calls a function of host/python/_building.py, without leaving a name in the app's globals. */
async function ask<T>(python: Python, name: string, args: unknown[] = [], streams: PythonOptions = {}): Promise<T> {
  using callable = await python.run(`__import__("_building").${name}`);
  return await python.call<T>({ name: callable, args, ...streams });
}

async function warmUp(python: Python, { source, path }: Warmup): Promise<void> {
  const runtime = interpreterOf(python).driver.runtime!;
  const began = performance.now();
  const writeStruct = (address: number, bytes: Uint8Array) =>
    runtime.bytes(address + HEADER_SIZE, bytes.length).set(bytes);
  await ask(python, "take_checkpoint", [writeStruct]);
  for (let round = 0, quiet = 0; round < MAX_ROUNDS && quiet < QUIET_ROUNDS; round++) {
    const before = new Set(runtime.modules.all.values());
    runtime.jitOptions = { isEager: false, isAheadOfTime: true };
    await ask(python, "warm_up", [source, path], SILENT);
    runtime.jitOptions = undefined;
    await ask(python, "roll_back");
    quiet = [...runtime.modules.all.values()].every((linked) => before.has(linked)) ? quiet + 1 : 0;
    if (performance.now() - began > ROUNDS_MS && round) break;
  }
}

/** `python` has the app's files, and its JIT is off. */
export async function freeze(python: Python, app: string, warmup: Warmup | undefined): Promise<Frozen> {
  const runtime = interpreterOf(python).driver.runtime!;
  await ask(python, "load_app", [app]);
  if (warmup) {
    // What the warm-up imports would be forgotten with the rest of its doings, so a trial run finds that out first.
    using trial = python.fork();
    await ask(trial, "warm_up", [warmup.source, warmup.path]);
    await ask(python, "import_all", [await ask(trial, "loaded_modules")]);
  }
  const loaded = await ask<string[]>(python, "loaded_modules");
  await ask(python, "note_generators");
  const { state, files } = unpackSnapshot(BUILD, python.snapshot());
  runtime.core.beginWiping();
  if (warmup) await warmUp(python, warmup);
  await ask(python, "finish");
  runtime.core.endWiping();
  // The files, the descriptors and the environment are those from before the warm-up.
  const { image } = unpackSnapshot(BUILD, python.snapshot());
  return { snapshot: packSnapshot(BUILD, { state, files, image }), units: [...runtime.modules.all], loaded };
}
