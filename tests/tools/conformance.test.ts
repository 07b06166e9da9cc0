import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withoutMarks } from "../../tools/conformance/marks.ts";
import { dropErrors, type Exclusion, exclusionErrors } from "../../tools/conformance/records.ts";
import { runModule } from "../../tools/conformance/session.ts";
import { commandPath } from "../run-krait.ts";

test.each([
  ["@unittest.expectedFailure  # TODO: RUSTPYTHON; f(\ndef f(): ...", "\ndef f(): ..."],
  ['@unittest.skipIf(\n  f(")"),\n  "TODO: RUSTPYTHON",\n)\n@unittest.skip("own")', '\n\n\n\n@unittest.skip("own")'],
  ["# TODO: RUSTPYTHON\n@unittest.expectedFailure\nf", "# TODO: RUSTPYTHON\n\nf"],
  ["@unittest.expectedSuccess  # TODO: RUSTPYTHON\n@unittest.expectedFailure", "\n@unittest.expectedFailure"],
  [">>> f()  # TODO: RUSTPYTHON; wrong # doctest: +EXPECTED_FAILURE", ">>> f()"],
  ["f = unittest.skip(g) # TODO: RUSTPYTHON", "f = (g) # TODO: RUSTPYTHON"],
])("undoes the marks in %j", (marked, plain) => {
  expect(withoutMarks(marked)).toBe(plain);
});

test("caps the exclusions and notices a drop", () => {
  const counts = { a: { passed: 90, reference: 100 } };
  const excluding = (...cases: string[]): Exclusion[] => [{ module: "a", kind: "wasi", reason: "No owners.", cases }];
  expect(exclusionErrors(excluding("x", "y"), counts)).toEqual([]);
  expect(exclusionErrors(excluding("x", "y", "z"), counts)).toEqual(["3 cases are excluded, which is over 2% of 100"]);
  expect(exclusionErrors([{ ...excluding("x")[0], reason: "" }], counts)).toHaveLength(1);
  expect(dropErrors(counts, counts)).toEqual([]);
  expect(dropErrors(counts, { a: { passed: 89, reference: 100 } })).toEqual(["a dropped from 90 to 89"]);
});

const SAMPLE = `
import os, time, unittest
class A(unittest.TestCase):
    def test_1(self): os._exit(3)
    def test_2(self): time.sleep(1000)
    def test_3(self):
        with self.subTest(): self.fail("inner")
    def test_4(self): self.skipTest("no")
    def test_unwanted(self): pass
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise KeyError(1)
    def test_5(self): pass
class C(unittest.TestCase):
    @classmethod
    def setUpClass(cls): os._exit(4)
    def test_6(self): pass
class D(unittest.TestCase):
    def test_7(self): pass
`;

test("goes on after a crash, a hang and a broken fixture", { timeout: 120_000 }, async () => {
  const root = mkdtempSync(join(tmpdir(), "suite-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "test"));
  for (const name of ["__init__", "support"]) writeFileSync(join(root, `test/${name}.py`), "");
  writeFileSync(join(root, "test/test_sample.py"), SAMPLE);
  const expected = {
    "A.test_1": "crashed: exit 3",
    "A.test_2": "hung: no progress in 10 s",
    "A.test_3": "failed: AssertionError: inner",
    "A.test_4": "skipped: skipped: no",
    "B.test_5": "failed: setUpClass: KeyError: 1",
    "C.test_6": "crashed: exit 4",
    "D.test_7": "passed: undefined",
    "D.test_8": "failed: the module does not define this case here",
  };
  const krait = { command: [process.execPath, commandPath("release")], timeoutSeconds: 10 };
  const { cases, problems } = await runModule(krait, root, "test_sample", Object.keys(expected));
  const outcomes = [...cases].map(([name, { status, message }]) => [name, `${status}: ${message}`]);
  expect(Object.fromEntries(outcomes)).toEqual(expected);
  expect(problems).toEqual([]);
});
