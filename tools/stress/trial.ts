import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Assets } from "../../host/embed/assets.ts";
import { Subject } from "../shared/subject.ts";

/** One run of one tool. */
export interface Trial {
  /** The folder of the build, and what has been loaded from it. */
  build: string;
  assets: Assets;
  seed: number;
  jit: boolean;
  /** The command of a CPython to compare with. */
  cpython?: string;
  /** Only natives, programs or properties with this in their names are tried. */
  only: string;
  /** Asked before each round. */
  goesOn(): boolean;
  count(cases: number): void;
  report(fault: string, cause: string): void;
  /** Told of what is no fault: an answer that CPython has to give too, or a measurement. */
  onAnswer?(answer: string): void;
  onMeasurement?(text: string): void;
}

export function libraryOf({ build }: Trial): typeof import("../../host/index.ts") {
  return createRequire(import.meta.url)(join(build, "index.js")) as typeof import("../../host/index.ts");
}

/** A subject that has imported one of the tools' own Python files. It has copies of those that the file needs. */
export function subjectWith({ assets, jit }: Trial, module: string, ...needed: string[]): Subject {
  const subject = new Subject(assets, { jit });
  for (const name of [module, ...needed]) {
    subject.files.write(`/stress/${name}.py`, readFileSync(join(import.meta.dirname, `${name}.py`)));
  }
  const outcome = subject.run(`import sys; sys.path.append("/stress"); import ${module}`);
  if (outcome.state !== "returned") throw new Error(`cannot import ${module}: ${JSON.stringify(outcome)}`);
  return subject;
}
