// The ways to run a file of programs. Krait runs in this process, so that its compiler and its JIT stay warm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Assets } from "../../host/embed/assets.ts";
import { Verdict } from "../../host/embed/runtime.ts";
import type { JitOptions } from "../../host/jit/jit.ts";
import { loadAssets } from "../../host/node/assets.ts";
import { rewriteSections, Section } from "../core/wasm-sections.ts";
import { Fault, faultIn, Subject } from "../shared/subject.ts";
import { Stage, STEPS_MARK } from "./program.ts";
import { Random } from "./random.ts";

const STEPS_PER_SLICE = 97;
const SLICES_PER_PAUSE = 8;
const CPYTHON_TIMEOUT_MS = 60_000;
/** The most that the heap can grow to when it is to be filled. The number takes two bytes in a module. */
const SMALL_MEMORY_PAGES = 128;
const BALLAST_BYTES = [1 << 20, 1 << 16, 1 << 12];

export interface Run {
  output: string;
  /** A trap, a hang, a wrong reference count or an exception that ended the file. */
  fault?: string;
}

export interface Mode {
  name: string;
  /** How much of its output must be the interpreter's. */
  agreesOn: "everything" | "language" | "nothing";
  run(source: string): Run;
}

interface Plan {
  jit?: JitOptions;
  /** How many slices of each program are interpreted first, so that the caches have seen it. */
  warmSlices?: number;
  /** The slice after which the heap has no room. */
  fullAt?: number;
}

/** The steps that each program took become part of the output. */
function runInKrait(assets: Assets, source: string, { jit, warmSlices = 0, fullAt }: Plan): Run {
  const subject = new Subject(assets);
  const { runtime } = subject;
  let [stage, slices, steps] = ["", 0, 0];
  subject.onNote = (note) => {
    [stage, slices] = [note, 0];
    runtime.jitOptions = stage === Stage.Running && !warmSlices ? jit : undefined;
    if (stage !== Stage.Counted) return;
    subject.output += `${STEPS_MARK} ${steps}\n`;
    steps = 0;
  };
  runtime.scheduler = (taken) => {
    steps += taken;
    if (stage !== Stage.Running) return stage === Stage.Counting ? Verdict.Step : STEPS_PER_SLICE;
    if (++slices === warmSlices) runtime.jitOptions = jit;
    if (slices === fullAt) for (const size of BALLAST_BYTES) while (runtime.core.allocate(size));
    return slices % SLICES_PER_PAUSE ? STEPS_PER_SLICE : Verdict.Pause;
  };
  const fault = faultIn(() => {
    const outcome = subject.run(source);
    if (!fullAt && (outcome.state !== "returned" || outcome.value)) throw new Fault(JSON.stringify(outcome));
    subject.audit();
    runtime.retire(false);
  });
  return { output: Buffer.from(subject.output, "latin1").toString(), fault };
}

function runInCpython(command: string, input: string): Run {
  const options = { input, encoding: "utf8", timeout: CPYTHON_TIMEOUT_MS, maxBuffer: 1 << 28 } as const;
  const { error, signal, status, stdout, stderr } = spawnSync(command, ["-I", "-X", "utf8", "-"], options);
  if (error && !signal) throw error;
  return { output: stdout, fault: status === 0 ? undefined : `exit ${status ?? signal}: ${stderr.slice(-500)}` };
}

function withSmallMemory(wasm: Uint8Array): WebAssembly.Module {
  const maximum = [0x80 | (SMALL_MEMORY_PAGES & 0x7f), SMALL_MEMORY_PAGES >> 7];
  const limited = rewriteSections(wasm, (id, contents) =>
    id === Section.Memory ? Uint8Array.of(1, 1, ...contents.subarray(2), ...maximum) : contents,
  );
  return new WebAssembly.Module(limited as BufferSource);
}

/** For the build in a folder, gives the modes for a seed. The first is the reference for the others. */
export function modeMaker(directory: string, cpython?: string): (seed: number) => Mode[] {
  const assets = loadAssets(directory);
  const cramped = { ...assets, core: withSmallMemory(readFileSync(join(directory, "core.wasm"))) };
  const krait = (name: string, plan: Plan): Mode => ({
    name,
    agreesOn: plan.fullAt ? "nothing" : "everything",
    run: (source) => runInKrait(plan.fullAt ? cramped : assets, source, plan),
  });
  return (seed) => {
    const random = new Random(seed);
    const jit = { isEager: true };
    const warmSlices = random.between(1, 4);
    // Compiling is most of the cost, and a new program finds more than the same one compiled in another way.
    const compiled = [
      krait("warm JIT", { jit, warmSlices }),
      krait("eager JIT", { jit }),
      krait("failing guards", { jit: { ...jit, failureSeed: seed }, warmSlices }),
    ];
    const modes = [
      krait("interpreter", {}),
      compiled[seed % compiled.length],
      krait("full heap", { jit, warmSlices, fullAt: warmSlices + random.between(1, 3) }),
    ];
    if (cpython) modes.push({ name: "CPython", agreesOn: "language", run: (source) => runInCpython(cpython, source) });
    return modes;
  };
}
