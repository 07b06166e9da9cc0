// Runs programs with faults injected, and sees that the heap is sound and the interpreter goes on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Verdict } from "../../host/embed/runtime.ts";
import { generateProgram } from "../fuzz/generate.ts";
import { renderFile } from "../fuzz/program.ts";
import { Random } from "../fuzz/random.ts";
import { Fault, faultIn, type Setup, Subject } from "../shared/subject.ts";
import type { Trial } from "./trial.ts";

const PROGRAMS = join(import.meta.dirname, "../../tests/python");
/** The programs that are about the language. With any other, the JIT would mostly be compiling the library. */
const FOR_JIT = /^(jit|language|match|object-model|runtime)\b/;
/** A longer program is tried only this far. */
const MOST_STEPS = 400_000;
const SLICE = 250;
const POINTS_PER_PROGRAM = 25;
const POINTS_WITH_JIT = 6;
const NEXT_PROGRAM =
  "import sys\nsys.__stdout__ = sys.stdout = open(1, 'w', 1, closefd=False)\nprint([sys.exception() or 6 * 7])";
export const HEAP_END = 2 ** 32 - 2 ** 16;

interface Program {
  name: string;
  source: string;
}

/** Those of the tests and, for the JIT, those of its fuzzer. */
function* programsFor(trial: Trial, random: Random): Generator<Program> {
  const names = readdirSync(PROGRAMS, { recursive: true, encoding: "utf8" }).sort();
  const chosen = names.filter((name) => names.includes(name.replace(/\.py$/, ".out")) && name.endsWith(".py"));
  const wanted = chosen.filter((name) => (trial.only ? name.includes(trial.only) : !trial.jit || FOR_JIT.test(name)));
  const fixedSeed = /^generated\/(\d*)/.exec(trial.only)?.[1];
  while (trial.goesOn()) {
    if (fixedSeed !== undefined || (trial.jit && !trial.only && random.chance(50))) {
      const seed = fixedSeed ? Number(fixedSeed) : random.below(1e9);
      yield { name: `generated/${seed}`, source: renderFile([generateProgram(seed)]) };
    } else {
      const name = random.pick(wanted);
      yield { name, source: readFileSync(join(PROGRAMS, name), "utf8") };
    }
  }
}

interface Injection {
  failures?: [first: number, last: number];
  collects?: boolean;
  steps?: number;
  /** All of the heap below this address is taken first, and there is no cap. */
  heapStart?: number;
}

function setAsideUpTo({ runtime: { core } }: Subject, address: number): void {
  const holesEnd = core.memory.buffer.byteLength;
  let end = 0;
  while (end < holesEnd) end = core.setAside(4096) >>> 0;
  while (end && end + 64 < address) end = core.setAside(Math.min(address - end - 32, 1 << 28)) >>> 0;
  if (!end) throw new Error("the engine did not give a heap of that size");
}

/** Gives what the program used and printed. It throws a Fault if anything is wrong afterwards. */
export function runWith({ assets, jit }: Pick<Trial, "assets"> & Setup, source: string, injection: Injection) {
  const { failures = [0, 0], collects = false, steps: most = MOST_STEPS, heapStart = 0 } = injection;
  const subject = new Subject(assets, { jit, memoryCap: heapStart ? Infinity : undefined });
  const { runtime } = subject;
  let steps = 0;
  subject.files.write("/program.py", source);
  if (heapStart) setAsideUpTo(subject, heapStart);
  runtime.scheduler = (taken) => ((steps += taken || 1000) >= most ? Verdict.Terminate : Math.min(most - steps, SLICE));
  runtime.core.injectFaults(...failures, Number(collects));
  const { state } = subject.run(source);
  if (state === "terminated" && heapStart && steps < most && !/_exit|abort/.test(source))
    throw new Fault("it was stopped, with no limit");
  const allocations = runtime.core.injectFaults(0, 0, 0);
  const { output } = subject;
  runtime.abandon();
  subject.audit();
  let stepsLeft = MOST_STEPS;
  runtime.scheduler = (taken) => ((stepsLeft -= taken) < 0 ? Verdict.Terminate : 5000);
  subject.output = "";
  const next = subject.run(NEXT_PROGRAM);
  // A program that is cut short may leave its own hooks in place, and those may raise. The interpreter may not.
  const hasHooks = /settrace|setprofile|monitoring|setrecursionlimit|builtins|os\.close|dup2|sys\.modules/.test(source);
  const isFull = heapStart > HEAP_END - 2 ** 26 && next.state !== "returned";
  if (!hasHooks && !isFull && !subject.output.includes("[42]"))
    throw new Fault(`the next program gave ${JSON.stringify(next)}`);
  subject.audit();
  return { allocations, steps: Math.min(steps, most), state, output };
}

function tryPoints(trial: Trial, choose: (random: Random, whole: ReturnType<typeof runWith>) => Injection): void {
  const random = new Random(trial.seed);
  for (const { name, source } of programsFor(trial, random)) {
    let whole: ReturnType<typeof runWith>;
    const fault = faultIn(() => (whole = runWith(trial, source, {})));
    if (fault) trial.report(fault, name);
    for (let point = 0; !fault && point < (trial.jit ? POINTS_WITH_JIT : POINTS_PER_PROGRAM); point++) {
      const injection = choose(random, whole!);
      const found = faultIn(() => runWith(trial, source, injection));
      if (found) trial.report(found, `${name} ${JSON.stringify(injection)}`);
      trial.count(1);
    }
  }
}

/** Either one allocation fails, or all do from there on. */
export function failAllocations(trial: Trial): void {
  tryPoints(trial, (random, { allocations }) => {
    const first = random.between(1, allocations);
    return { failures: [first, random.chance(70) ? first : 2 ** 31] };
  });
}

export function stopAnywhere(trial: Trial): void {
  tryPoints(trial, (random, { steps }) => ({ steps: random.between(1, steps + SLICE) }));
}

/** The heap really is full, so that even what may pass a limit fails. */
export function fillHeap(trial: Trial): void {
  tryPoints(trial, (random) => ({ heapStart: HEAP_END - 4096 - random.below(2 ** random.between(17, 22)) }));
}

/** For an injection that must not change what a program prints. */
function compareOutput(trial: Trial, steps: number, choose: (random: Random) => Injection): void {
  const random = new Random(trial.seed);
  for (const { name, source } of programsFor(trial, random)) {
    const injection = { steps, ...choose(random) };
    const fault = faultIn(() => {
      const plain = runWith({ ...trial, jit: false }, source, { steps });
      const injected = runWith(trial, source, injection);
      const isComparable = plain.state === "returned" && !/\bgc\b|weakref|__del__/.test(source);
      if (isComparable && plain.output !== injected.output) throw new Fault("different output");
    });
    if (fault) trial.report(fault, `${name} ${JSON.stringify(injection)}`);
    trial.count(1);
  }
}

/** A collection follows each statement that allocates. */
export function collectAlways(trial: Trial): void {
  compareOutput(trial, 10_000, () => ({ collects: true }));
}

/** New objects lie across or above 2 GiB, where an address is negative if it is taken for signed. */
export function runHigh(trial: Trial): void {
  compareOutput(trial, MOST_STEPS, (random) => ({
    heapStart: random.chance(50) ? 2 ** 31 - random.below(2 ** 20) : random.between(2 ** 31, HEAP_END - 2 ** 28),
  }));
}
