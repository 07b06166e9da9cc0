// Calls every native: with awkward operands to find traps, leaks and differences from CPython, or with large ones to
// find work that spends no fuel.
import { Verdict } from "../../host/embed/runtime.ts";
import { excerpts, Reference } from "./reference.ts";
import { faultIn, type Subject } from "../shared/subject.ts";
import { subjectWith, type Trial } from "./trial.ts";

const TARGETS_PER_BATCH = 150;
const STEPS_PER_CASE = 300_000;
/** A case is reported if it runs this long between two chances to stop it, or if its steps are this slow. */
const LONGEST_GAP_MS = 4;
const LONGEST_STEP_MS = 0.0007;
const SHORTEST_TIMED_MS = 0.08;
const TIMED_SLICE_STEPS = 100;

/** Runs the cases of one Python module, each of which starts with a note, and stops any that is long. */
class Cases {
  readonly subject: Subject;
  /** Those since the last batch began. */
  seen: string[] = [];
  steps = 0;

  constructor(
    trial: Trial,
    readonly module: string,
    stepsPerSlice = 5000,
  ) {
    const subject = (this.subject = subjectWith(trial, module, "operands", "comparing"));
    subject.onNote = (text) => {
      this.seen.push(text);
      this.steps = 0;
    };
    subject.runtime.scheduler = (taken) =>
      (this.steps += taken || 10_000) > STEPS_PER_CASE && this.seen.length ? Verdict.Terminate : stepsPerSlice;
  }

  discover(isLarge: boolean, only: string): this {
    const outcome = this.subject.call(this.module, "discover", isLarge, only);
    if (outcome.state !== "returned" || !outcome.value) throw new Error(`nothing to try: ${JSON.stringify(outcome)}`);
    return this;
  }

  call(name: string, ...operands: Parameters<Subject["call"]>[2][]): void {
    this.seen = [];
    this.subject.call(this.module, name, ...operands);
  }
}

/** Halves the cases for as long as one half fails by itself. */
function narrow(trial: Trial, module: string, cases: string[]): string[] {
  const fails = (part: string[]) =>
    faultIn(() => {
      const again = new Cases(trial, module);
      again.call("replay", part, false);
      again.subject.audit();
    });
  if (fails(cases.slice(-1))) return cases.slice(-1);
  for (let half; cases.length > 1; cases = half) {
    half = [cases.slice(cases.length >> 1), cases.slice(0, cases.length >> 1)].find(fails);
    if (!half) break;
  }
  return cases;
}

/** Runs batches of a module's `explore`, and checks the heap after each. */
export async function exploreCases(
  trial: Trial,
  module: string,
  perBatch: number,
  afterBatch?: (cases: Cases) => Promise<void>,
): Promise<void> {
  let cases: Cases | undefined;
  for (let seed = trial.seed; trial.goesOn(); seed++) {
    const current: Cases = (cases ??= new Cases(trial, module).discover(false, trial.only));
    const fault = faultIn(() => {
      current.call("explore", seed, perBatch, false);
      current.subject.audit();
    });
    trial.count(current.seen.length);
    if (fault) {
      const culprits = fault === "hang" ? current.seen.slice(-1) : narrow(trial, module, current.seen);
      trial.report(fault, culprits.length > 1 ? `${culprits.length} cases, up to ${culprits.at(-1)}` : culprits[0]);
    } else await afterBatch?.(current);
    // A case may have spoilt the driver, or filled the memory.
    if (fault ?? (!current.seen.length || current.subject.account.available < 100 << 20)) cases = undefined;
  }
}

function ask(cases: Cases, module: string, name: string, ...operands: string[]): unknown {
  cases.steps = 0;
  const outcome = cases.subject.call(module, name, ...operands);
  return outcome.state === "returned" ? outcome.value : undefined;
}

const takeAnswers = (cases: Cases) =>
  (ask(cases, "natives", "take_answers") ?? []) as [question: string, answer: string][];

/** The same for differences that are likely to have one cause. */
function kindOf(question: string, ...answers: string[]): string {
  const [receiver, name] = question.split("\t");
  const errors = answers.map((answer) => /^raises \w+/.exec(answer));
  return [name.startsWith("__") ? receiver.slice(0, 20) : "", name, ...errors].join();
}

export async function callAwkwardly(trial: Trial): Promise<void> {
  const reference = trial.cpython ? new Reference(trial.cpython, "natives") : undefined;
  const reported = new Set<string>();
  const counts: Record<string, number> = { compared: 0, different: 0 };

  const count = (what: string): void => void (counts[what] = (counts[what] ?? 0) + 1);

  /** An earlier case may have changed either Python, so a new kind of difference has to show in new ones too. */
  const compare = async (cases: Cases, question: string, ours: string): Promise<void> => {
    const theirs = await reference!.answer(question);
    if (theirs === undefined) return count("CPython crashed or hung");
    if (theirs === "uncompared") return;
    count("compared");
    if (theirs === ours) return;
    const excuse = ask(cases, "comparing", "excuse", question, ours, theirs) as string | undefined;
    if (excuse) return count(excuse);
    const kind = kindOf(question, ours, theirs);
    if (!reported.has(kind)) {
      const fresh = new Cases(trial, "natives");
      fresh.call("replay", [question], false);
      reference!.close();
      if (takeAnswers(fresh)[0]?.[1] !== ours || (await reference!.answer(question)) !== theirs) return;
      trial.report(excerpts(ours, theirs), question);
      reported.add(kind);
    }
    count("different");
  };

  try {
    await exploreCases(trial, "natives", TARGETS_PER_BATCH, async (cases) => {
      for (const [question, ours] of takeAnswers(cases)) if (reference) await compare(cases, question, ours);
    });
  } finally {
    reference?.close();
  }
  if (reference)
    trial.onMeasurement?.(
      Object.entries(counts)
        .map(([what, total]) => `${what}: ${total} cases`)
        .join("\n"),
    );
}

interface Timing {
  milliseconds: number;
  longestGap: number;
  steps: number;
}

function clocks(): [wall: number, processor: number] {
  const { user, system } = process.cpuUsage();
  return [performance.now(), (user + system) / 1000];
}

/** Gives the timings of the cases that `work` runs. One that is stopped counts up to there. */
function timed(cases: Cases, work: () => void): Map<string, Timing> {
  const timings = new Map<string, Timing>();
  const { subject } = cases;
  let current: Timing | undefined;
  let last = clocks();
  const lap = (steps: number): void => {
    const now = clocks();
    // The first counts other processes' turns, and the second the engine's other threads.
    const elapsed = Math.min(now[0] - last[0], now[1] - last[1]);
    if (current) {
      current.steps += steps;
      current.milliseconds += elapsed;
      current.longestGap = Math.max(current.longestGap, elapsed);
    }
    last = now;
  };
  subject.onNote = (text) => {
    lap(0);
    current = text ? { milliseconds: 0, longestGap: 0, steps: 0 } : undefined;
    if (current) timings.set(text, current);
    cases.seen.push(text);
  };
  subject.runtime.scheduler = (taken) => {
    if (!current) return TIMED_SLICE_STEPS;
    lap(taken);
    const isLong = current.milliseconds > 2 * LONGEST_GAP_MS || !taken;
    if (isLong) current = undefined;
    return isLong ? Verdict.Terminate : TIMED_SLICE_STEPS;
  };
  work();
  return timings;
}

/** Cheap steps are the worse fault: a loop of such calls overruns its time by a whole slice of them. */
function complaintAbout({ milliseconds, longestGap, steps }: Timing): string | undefined {
  const isCheap = milliseconds > SHORTEST_TIMED_MS && milliseconds > (steps + TIMED_SLICE_STEPS) * LONGEST_STEP_MS;
  if (isCheap) return `${milliseconds.toFixed(1)} ms for ${steps} steps`;
  return longestGap > LONGEST_GAP_MS ? `${longestGap.toFixed(0)} ms without a check` : undefined;
}

/** It goes by the clock, so a suspect has to be slow three times. Run it on the release build. */
export function callWithLargeOperands(trial: Trial): void {
  const reported = new Set<string>();
  let cases: Cases | undefined;
  for (let seed = trial.seed; trial.goesOn(); seed++) {
    const current: Cases = (cases ??= new Cases(trial, "natives").discover(true, trial.only));
    const fault = faultIn(() => {
      const timings = timed(current, () => current.call("explore", seed, 2, true));
      trial.count(timings.size);
      for (const [text, timing] of timings) {
        const target = text
          .split("\t", 2)
          .join()
          .replace(/^(.).*\*N[^,]*/, "$1");
        let complaint = reported.has(target) ? undefined : complaintAbout(timing);
        for (let round = 0; complaint && round < 2; round++) {
          const again = timed(current, () => current.call("replay", [text], true)).get(text);
          complaint = again && complaintAbout(again);
        }
        if (complaint) trial.report(complaint, text);
        if (complaint) reported.add(target);
      }
    });
    if (fault) trial.report(fault, current.seen.at(-1)!);
    if (fault ?? (!current.seen.length || !current.subject.account.available)) cases = undefined;
    else if (current.subject.account.available < 100 << 20) current.subject.run("import gc; gc.collect()");
  }
}
