import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { loadAssets } from "../../host/node/assets.ts";
import { keepsGrowing } from "../../tools/stress/load.ts";
import { faultIn, Subject } from "../../tools/shared/subject.ts";
import type { Trial } from "../../tools/stress/trial.ts";
import { PROPERTIES, TOOLS } from "../../tools/stress/tools.ts";
import { commandPath } from "../run-krait.ts";

const build = dirname(commandPath("debug"));
const assets = loadAssets(build);

/** Gives the faults. */
async function oneRound(name: string, settings: Partial<Trial>): Promise<string[]> {
  const faults: string[] = [];
  let [rounds, cases] = [0, 0];
  await TOOLS[name]({
    ...{ build, assets, seed: 1, jit: false, only: "", cpython: process.env.KRAIT_CPYTHON },
    goesOn: () => rounds++ < 1,
    count: (more) => (cases += more),
    report: (fault, cause) => faults.push(`${cause}: ${fault}`),
    ...settings,
  });
  expect(cases).toBeGreaterThan(0);
  return faults;
}

const ON_PROGRAMS = ["allocations", "collections", "stops", "high", "ceiling"];

// The tool "fuel" goes by the clock, and so is not run here.
test.each([
  ...ON_PROGRAMS.map((name) => [name, { only: "dict/" }]),
  ...ON_PROGRAMS.map((name) => [name, { only: "generated/", jit: true }]),
  ...["natives", "forgery", "snapshots", "wheels", "writes", "pipes", "load"].map((name) => [name, {}]),
])("a round of %s finds nothing: %j", { timeout: 240_000 }, async (name, settings) => {
  expect(await oneRound(name, settings)).toEqual([]);
});

// A digest is of answers that CPython has agreed with, so update one only with KRAIT_CPYTHON set.
test.each(Object.keys(PROPERTIES))("a round of %s gives CPython's answers", { timeout: 240_000 }, async (name) => {
  const hash = createHash("sha256");
  expect(await oneRound(name, { onAnswer: (answer) => hash.update(`${answer}\n`) })).toEqual([]);
  expect(hash.digest("hex").slice(0, 16)).toMatchSnapshot();
});

test("growth is told from warming up and from swings", () => {
  const series = (figure: (index: number) => number) => Array.from({ length: 30 }, (_, index) => figure(index));
  expect(
    keepsGrowing(
      series((index) => index * 10),
      20,
    ),
  ).toBe(true);
  expect(
    keepsGrowing(
      series((index) => Math.min(index, 9) * 100 + (index % 4) * 500),
      20,
    ),
  ).toBe(false);
});

test("a wrong count, a trap and a failed allocation are each noticed", () => {
  const subject = new Subject(assets);
  subject.run("x = [1]; print(id(x))");
  const object = new DataView(subject.runtime.core.memory.buffer, Number(subject.output));
  object.setUint32(0, 2, true);
  expect(faultIn(() => subject.audit())).toBe("list: 1 unexplained references");
  object.setUint32(4, 0, true);
  expect(faultIn(() => subject.run("y = x"))).toContain("unreachable");

  const starved = new Subject(assets);
  starved.runtime.core.injectFaults(20, 2 ** 31, 0);
  expect(starved.run("print([str(n) for n in range(1000)])").state).not.toBe("returned");
});
