import type { Mode } from "./modes.ts";
import { OWN_MARK, PROGRAM_MARK, STEPS_MARK } from "./program.ts";

export const enum Symptom {
  Output = "different output",
  Steps = "different steps",
}

export interface Failure {
  mode: Mode;
  /** The same for two failures of one kind, so that shrinking does not drift to another fault. */
  symptom: string;
  detail: string;
  /** The program that was running at the first wrong line. */
  suspect?: number;
}

function lastProgram(lines: string[]): number | undefined {
  const mark = lines.findLast((line) => line.startsWith(PROGRAM_MARK));
  return mark === undefined ? undefined : Number(mark.slice(PROGRAM_MARK.length));
}

function firstDifference(expected: string[], actual: string[], ignored?: string) {
  const kept = (lines: string[]) => lines.filter((line) => !ignored || !line.startsWith(ignored));
  const [left, right] = [kept(expected), kept(actual)];
  const index = (right.length > left.length ? right : left).findIndex((_, line) => left[line] !== right[line]);
  if (index < 0) return undefined;
  return { detail: `expected ${left[index]}\nbut got  ${right[index]}`, suspect: lastProgram(right.slice(0, index)) };
}

/** Runs a file in each mode. A difference in steps is the failure only if nothing worse is found. */
export function compare(source: string, modes: Mode[]): Failure | undefined {
  let reference: string[] | undefined;
  let lesser: Failure | undefined;
  for (const mode of modes) {
    const { output, fault } = mode.run(source);
    const lines = output.split("\n");
    if (fault) return { mode, symptom: fault.slice(0, 20), detail: fault, suspect: lastProgram(lines) };
    reference ??= lines;
    if (mode.agreesOn === "nothing") continue;
    const results = firstDifference(reference, lines, mode.agreesOn === "language" ? OWN_MARK : STEPS_MARK);
    if (results) return { mode, symptom: Symptom.Output, ...results };
    const steps = mode.agreesOn === "everything" && firstDifference(reference, lines);
    if (steps) lesser ??= { mode, symptom: Symptom.Steps, ...steps };
  }
  return lesser;
}
