import { dirname } from "node:path";
import { expect, test } from "vitest";
import { compare, Symptom } from "../tools/fuzz/compare.ts";
import { generateProgram } from "../tools/fuzz/generate.ts";
import { type Mode, modeMaker } from "../tools/fuzz/modes.ts";
import { type Program, renderFile } from "../tools/fuzz/program.ts";
import { shrink } from "../tools/fuzz/shrink.ts";
import { commandPath } from "./run-krait.ts";

const modesFor = modeMaker(dirname(commandPath()), process.env.KRAIT_CPYTHON);
const programs = Array.from({ length: 30 }, (_, index) => generateProgram(index + 1));

test.each([0, 10, 20])("generated programs from %i behave alike with the JIT", (first) => {
  expect(compare(renderFile(programs.slice(first, first + 10)), modesFor(first))).toBeUndefined();
});

const REPLACED_ITEMS = `
class Noted:
    def __del__(self): dead.append(1)
table = {key: Noted() for key in range(3)}
for i in range(200):
    for key, value in table.items():
        table[key] = Noted()
        timing.append(len(dead))
    for entry in table.items():
        timing.append(len(dead))
        table[entry[0]] = Noted()
    row = [Noted(), Noted(), Noted()]
    for entry in enumerate(row):
        timing.append(len(dead))
        row[entry[0]] = None`;

const CHANGED_PAIR = `
def main():
    pair = (3, 1)
    for i in range(199):
        for j in range(3):
            (a, b), c = pair, float(j)
        if i == 70: pair = [5, 2]
main()
main()`;

const NUMBER_OR_CHARACTER = `
def main():
    u, text, pair = 1, "abc", (3, 0.5)
    for i in range(300):
        try: u = (pair, text)[i % 2][i % 4 - 1]
        except IndexError: pass
        out.append(u or 1)
main()`;

test.each([
  ["the finalisers of replaced items", REPLACED_ITEMS],
  ["the steps of unpacking a named tuple", "for i in range(500): a, b = Pair(i, 1)"],
  ["the steps of unpacking a list where there were tuples", CHANGED_PAIR],
  ["a local that is taken for a number and gets a character", NUMBER_OR_CHARACTER],
])("the JIT does not change %s", (_, source) => {
  const file = renderFile([{ seed: 1, body: [[source]] }]);
  for (const seed of [0, 1, 2]) expect(compare(file, modesFor(seed))).toBeUndefined();
});

test("a seed decides its program", () => {
  expect(generateProgram(1)).toEqual(programs[0]);
  expect(programs[1].body).not.toEqual(programs[0].body);
});

test("a fault, different results and different steps are failures", () => {
  const mode = (output: string, fault?: string): Mode => ({
    name: output,
    agreesOn: "everything",
    run: () => ({ output, fault }),
  });
  const symptom = (...modes: Mode[]) => compare("", [mode("1\n~ steps 5"), ...modes])?.symptom;
  expect(symptom(mode("1\n~ steps 5", "hang"))).toBe("hang");
  expect(symptom(mode("1\n~ steps 6"))).toBe(Symptom.Steps);
  expect(symptom(mode("1\n~ steps 6"), mode("2\n~ steps 5"))).toBe(Symptom.Output);
  expect(symptom({ ...mode("1"), agreesOn: "language" })).toBeUndefined();
});

test("the heap does fill up", () => {
  const source = renderFile([{ seed: 1, body: [["kept = [[i] for i in range(20_000)]"], ["out.append('room')"]] }]);
  const outputs = modesFor(1).map(({ name, run }) => [name, run(source).output.includes("room")]);
  expect(Object.fromEntries(outputs)).toMatchObject({ interpreter: true, "full heap": false });
});

test("shrinking keeps only what the failure needs", () => {
  const culprit: Program = { seed: 99, body: [["a = 1"], ["if a:", [["b = 2"], ["culprit()"]]]] };
  const fails = (candidate: Program[]) => renderFile(candidate).includes("culprit()");
  expect(shrink([...programs, culprit], 1, fails, Infinity)).toEqual([
    { seed: 99, body: [["if a:", [["culprit()"]]]] },
  ]);
});
