import fc from "fast-check";
import { expect, test } from "vitest";
import type * as ast from "../../../host/compiler/ast.ts";
import { codePoints, strFromCodePoints } from "../../../host/compiler/constant.ts";
import { CompileError } from "../../../host/compiler/errors.ts";
import { parse, type ParseOptions } from "../../../host/compiler/parser/parse.ts";
import { Tokenizer } from "../../../host/compiler/tokenizer/tokenizer.ts";

function errorOf(source: string, options?: ParseOptions): CompileError | null {
  try {
    parse(source, options);
    return null;
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

test.each([
  ["list items", `[${"é,".repeat(100_000)}]`],
  ["terms", `${"a + ".repeat(20_000)}a`],
  ["calls", `a${".b()".repeat(20_000)}`],
  ["conditionals", `${"a if b else ".repeat(5000)}c`],
  ["negations", `${"not ".repeat(5000)}a`],
  ["brackets", `${"(".repeat(200)}a${")".repeat(200)}`],
  ["characters", `'${"é".repeat(5_000_000)}'`],
])("an expression may have very many %s", (_, source) => {
  expect(parse(source, { mode: "eval" }).body.end_col_offset).toBeGreaterThanOrEqual(Buffer.byteLength(source) - 200);
});

test("an if statement may have 10,000 branches", () => {
  let branches = 0;
  let [node] = parse(`if a: b\n${"elif a: b\n".repeat(9999)}`).body;
  for (; node; [node] = (node as ast.If).orelse) branches++;
  expect(branches).toBe(10_000);
});

test.each(["-", "not ", "lambda: ", "a ** ", "a if b else "])("endless nesting of %j is refused", (prefix) => {
  expect(errorOf(`${prefix.repeat(100_000)}a`)).toMatchObject({
    type: "MemoryError",
    message: "Parser stack overflowed - Python source too complex to parse",
  });
});

test.each([
  ["(a or b + ", ")"],
  ["f(*", ")"],
  ["{a: ", "}"],
  ["(a if b else lambda: c if [", "] else d)"],
  ["(lambda a=", ": b)"],
])("a mistake deep inside %j is found without retrying each level", (opening, closing) => {
  expect(errorOf(`${opening.repeat(100)}a b${closing.repeat(100)}`)?.message).toContain("forgot a comma");
});

test("the digit limit applies to decimal integers and can be lifted", () => {
  const digits = "1".repeat(4301);
  expect(errorOf(digits)?.message).toContain("Exceeds the limit (4300 digits)");
  expect(errorOf(`0x${digits}`)).toBeNull();
  expect(parse(digits, { mode: "eval", maxIntegerDigits: 0 }).body).toMatchObject({ value: BigInt(digits) });
});

test("a warning can be turned into an error", () => {
  const error = errorOf("a = 'b\\d'", {
    warn(warning) {
      throw warning.toError();
    },
  });
  const message = '"\\d" is an invalid escape sequence. Did you mean "\\\\d"? A raw string is also an option.';
  expect(error).toMatchObject({ type: "SyntaxError", message, lineno: 1, offset: 7, end_offset: 9 });
});

test("an error tells traceback where to look for a misspelt keyword", () => {
  const source = "def f():\n  if a: pass\n  fro b in c: pass\n";
  expect(errorOf(source)?.metadata).toEqual([2, 2, source]);
});

test("the tokenizer gives comments and blank lines on request", () => {
  const tokenizer = new Tokenizer("# a\nif (b,\n  ): # c\n\n  f'{d}'\n", { extraTokens: true });
  const types: string[] = [];
  while (types.at(-1) !== "ENDMARKER") types.push(tokenizer.next().type);
  expect(types.join(" ")).toBe(
    "COMMENT NL if ( NAME , NL ) : COMMENT NEWLINE NL INDENT " +
      "FSTRING_START { NAME } FSTRING_END NEWLINE DEDENT ENDMARKER",
  );
});

test("a str keeps its code points, whatever surrogates it holds", () => {
  const points = fc.array(fc.constantFrom(0x61, 0xd83d, 0xde00, 0x1f600));
  const roundTrips = fc.property(points, (list) => void expect(codePoints(strFromCodePoints(list))).toEqual(list));
  fc.assert(roundTrips, { seed: 1 });
});

test("any run of tokens parses or gives a located syntax error", () => {
  const pieces = [..."()[]{},:=*.!\\#'\"\n\t a1é", "f'", " if ", " for ", " in ", "lambda ", "def ", "match ", "\n  "];
  const sources = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((list) => list.join(""));
  const isHandled = fc.property(sources, fc.constantFrom("exec", "eval", "single"), (source, mode) => {
    const error = errorOf(source, { mode });
    return error === null || error.lineno !== null;
  });
  fc.assert(isHandled, { seed: 1, numRuns: 2000 });
});
