// Has Krait and CPython evaluate generated expressions, and shrinks one that does harm or on which they differ.
import fc from "fast-check";
import { Verdict } from "../../../host/embed/runtime.ts";
import { excerpts, Reference } from "../reference.ts";
import { Fault, faultIn, type Subject } from "../../shared/subject.ts";
import { subjectWith, type Trial } from "../trial.ts";

/** By name. Each gives expressions of one line, in the scope of answers.py. */
export type Properties = Record<string, fc.Arbitrary<string>>;

const CASES_PER_ROUND = 100;
const STEPS_PER_CASE = 30_000_000;
/** The first two depend on the machine. */
const NOT_COMPARED = /\b(MemoryError|RecursionError|KnownDifference)\b/;
/** A forged count can make a match as long as it likes. It only has to stop at its limit. */
const MAY_BE_LONG = /^harmless\(run_forged_pattern/;

class Candidate {
  private subject: Subject | undefined;
  private steps = 0;

  constructor(private readonly trial: Trial) {}

  /** After a fault it goes on in a new interpreter. */
  private attempt(work: (subject: Subject) => void): string | undefined {
    const subject = (this.subject ??= subjectWith(this.trial, "answers"));
    this.steps = 0;
    subject.runtime.scheduler = (taken) => ((this.steps += taken) > STEPS_PER_CASE ? Verdict.Terminate : 50_000);
    const fault = faultIn(() => work(subject));
    if (fault) this.subject = undefined;
    return fault;
  }

  answer(source: string): { answer: string; fault?: string } {
    let answer = "MemoryError";
    const fault = this.attempt((subject) => {
      const outcome = subject.call("answers", "answer", source);
      if (outcome.state === "returned") answer = outcome.value as string;
      else if (outcome.state === "raised") throw new Fault(outcome.text);
      else if (this.steps > STEPS_PER_CASE && !MAY_BE_LONG.test(source)) throw new Fault("hang");
      if (answer.startsWith("SystemError")) throw new Fault(answer);
    });
    return { answer, fault };
  }

  audit(): string | undefined {
    return this.attempt((subject) => subject.audit());
  }
}

/** The same for differences that are likely to have one cause. */
function kindOf(ours: string, theirs: string): string {
  const errorIn = (answer: string, other: string): string =>
    (answer.match(/\w*(Error|error):[^'"\d(]*/g) ?? []).find((error) => !other.includes(error)) ?? "";
  return `${errorIn(ours, theirs)}/${errorIn(theirs, ours)}`;
}

export async function checkProperties(trial: Trial, properties: Properties): Promise<void> {
  const candidate = new Candidate(trial);
  const reference = trial.cpython ? new Reference(trial.cpython, "answers") : undefined;
  const reported = new Set<string>();

  async function check(name: string, seed: number, auditsEach: boolean): Promise<void> {
    let found: { kind: string; fault: string; source: string } | undefined;
    const holds = async (source: string): Promise<boolean> => {
      const asked = reference?.answer(source);
      const { answer, fault = auditsEach ? candidate.audit() : undefined } = candidate.answer(source);
      const expected = (await asked) ?? answer;
      trial.count(1);
      trial.onAnswer?.(answer);
      if (!fault && (answer === expected || NOT_COMPARED.test(`${answer} ${expected}`))) return true;
      const kind = `${name} ${fault ?? kindOf(answer, expected)}`;
      if (reported.has(kind) || (found && found.kind !== kind)) return true;
      found = { kind, source, fault: fault ?? excerpts(answer, expected) };
      return false;
    };
    const { errorInstance } = await fc.check(fc.asyncProperty(properties[name], holds), {
      seed,
      numRuns: CASES_PER_ROUND,
    });
    if (errorInstance && !found) throw errorInstance as Error;
    if (found) trial.report(found.fault, `${name} ${found.source}`);
    if (found) reported.add(found.kind);
  }

  try {
    for (let seed = trial.seed; trial.goesOn(); seed++) {
      for (const name of Object.keys(properties).filter((each) => each.includes(trial.only))) {
        await check(name, seed, false);
        const fault = candidate.audit();
        if (fault) trial.report(fault, `${name} with seed ${seed}`);
        if (fault) await check(name, seed, true);
      }
    }
  } finally {
    reference?.close();
  }
}
