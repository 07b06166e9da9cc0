// Runs the test programs with faults injected, and sees that the heap is sound and the interpreter goes on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Verdict } from "../../host/embed/runtime.ts";
import { Random } from "../fuzz/random.ts";
import { faultIn, Fault, Subject, type Trial } from "./subject.ts";

const PROGRAMS = join(import.meta.dirname, "../../tests/python");
/** A longer program is tried only this far. */
const MOST_STEPS = 400_000;
const POINTS_PER_PROGRAM = 25;
const NEXT_PROGRAM = "import sys\nsys.__stdout__ = sys.stdout = open(1, 'w', 1, closefd=False)\nprint([6 * 7])";

interface Program {
  name: string;
  source: string;
}

function* programsFor(trial: Trial, random: Random): Generator<Program> {
  const names = readdirSync(PROGRAMS, { recursive: true, encoding: "utf8" }).sort();
  const chosen = names.filter((name) => names.includes(name.replace(/\.py$/, ".out")) && name.endsWith(".py"));
  const wanted = chosen.filter((name) => name.includes(trial.only));
  while (trial.goesOn()) {
    const name = random.pick(wanted);
    yield { name, source: readFileSync(join(PROGRAMS, name), "utf8") };
  }
}

interface Injection {
  failures?: [first: number, last: number];
  collects?: boolean;
  steps?: number;
}

/** Gives what the program used and printed. It throws a Fault if anything is wrong afterwards. */
function runWith({ assets }: Trial, { source }: Program, injection: Injection) {
  const { failures = [0, 0], collects = false, steps: most = MOST_STEPS } = injection;
  const subject = new Subject(assets);
  const { runtime } = subject;
  let steps = 0;
  subject.files.write("/program.py", source);
  runtime.scheduler = (taken) => ((steps += taken || 1000) >= most ? Verdict.Terminate : Math.min(most - steps, 5000));
  runtime.core.injectFaults(...failures, Number(collects));
  const { state } = subject.run(source);
  const allocations = runtime.core.injectFaults(0, 0, 0);
  const { output } = subject;
  runtime.abandon();
  subject.audit();
  runtime.scheduler = (taken) => ((steps += taken) > most + MOST_STEPS ? Verdict.Terminate : 5000);
  subject.output = "";
  const next = subject.run(NEXT_PROGRAM);
  // A program that is cut short may leave its own hooks in place, and those may raise. The interpreter may not.
  const hasHooks = /settrace|setprofile|monitoring|setrecursionlimit|builtins|os\.close|dup2|sys\.modules/.test(source);
  if (!hasHooks && !subject.output.includes("[42]")) throw new Fault(`the next program gave ${JSON.stringify(next)}`);
  subject.audit();
  return { allocations, steps, state, output };
}

function tryPoints(trial: Trial, choose: (random: Random, whole: ReturnType<typeof runWith>) => Injection): void {
  const random = new Random(trial.seed);
  for (const program of programsFor(trial, random)) {
    let whole: ReturnType<typeof runWith>;
    const fault = faultIn(() => (whole = runWith(trial, program, {})));
    if (fault) trial.report(fault, program.name);
    for (let point = 0; !fault && point < POINTS_PER_PROGRAM; point++) {
      const injection = choose(random, whole!);
      const found = faultIn(() => runWith(trial, program, injection));
      if (found) trial.report(found, `${program.name} ${JSON.stringify(injection)}`);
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
  tryPoints(trial, (random, { steps }) => ({ steps: random.between(1, steps + 5000) }));
}

/** A collection follows each statement that allocates. */
export function collectAlways(trial: Trial): void {
  for (const program of programsFor(trial, new Random(trial.seed))) {
    const fault = faultIn(() => {
      const [plain, collected] = [false, true].map((collects) => runWith(trial, program, { collects, steps: 10_000 }));
      const isComparable = plain.state === "returned" && !/\bgc\b|weakref|__del__/.test(program.source);
      if (isComparable && plain.output !== collected.output) throw new Fault("different output");
    });
    if (fault) trial.report(fault, program.name);
    trial.count(1);
  }
}
