import { expect, test } from "vitest";
import type { Expression } from "../../host/compiler/ast.ts";
import { compileTree } from "../../host/compiler/compile.ts";
import { allCode, codeNamed, compiled } from "./compiled.ts";

const COUNT = 20_000;

function repeat(piece: (index: number) => string, separator = ""): string {
  return Array.from({ length: COUNT }, (_, index) => piece(index)).join(separator);
}

test("there is no ceiling on locals or constants", { timeout: 60_000 }, () => {
  const source = `def f(a):\n${repeat((n) => ` v${n} = ${n}\n if a: a(v${n}, ${n}.5)\n`)}`;
  const code = codeNamed(source, "f");
  expect(code.localNames).toHaveLength(COUNT + 1);
  expect(code.constants).toHaveLength(2 * COUNT + 1);
});

test.each(
  Object.entries({
    "a chain of operators": repeat((n) => `x${n}`, " + "),
    "a chain of calls": `x${repeat(() => ".m()[0]")}`,
    "a chain of tests": `y = ${repeat((n) => `x${n}`, " or ")}`,
    "a chain of elifs": `if x: pass\n${repeat((n) => `elif x == ${n}: y = ${n}\n`)}`,
    "a list": `[${repeat((n) => `x${n}`, ",")}]`,
    "a dict": `{${repeat((n) => `x${n}: y`, ",")}}`,
    "an f-string": `f"${repeat((n) => `{x${n}} `)}"`,
    "a list of arguments": `f(${repeat((n) => `x${n}`, ",")}, ${repeat((n) => `k${n}=x`, ",")})`,
  }),
)("%s of any length has a small frame", { timeout: 60_000 }, (_, source) => {
  for (const code of allCode(compiled(source))) expect(code.registerCount).toBeLessThan(40);
});

test("there is no ceiling on the targets of an assignment", { timeout: 60_000 }, () => {
  expect(compiled(`*rest, ${repeat((n) => `x${n}`, ",")} = y`).constants).toHaveLength(COUNT + 3);
});

test("a tree too deep for the stack is a RecursionError", () => {
  const position = { lineno: 1, col_offset: 0, end_lineno: 1, end_col_offset: 1 };
  let body: Expression = { kind: "Name", id: "x", ctx: "Load", ...position };
  for (let depth = 0; depth < 200_000; depth++) body = { kind: "UnaryOp", op: "USub", operand: body, ...position };
  expect(() => compileTree({ kind: "Expression", body }, { filename: "test.py", mode: "eval" })).toThrow(
    expect.objectContaining({ type: "RecursionError" }),
  );
});
