// What the compiler finds after parsing. The messages and places are those of CPython 3.14.

import { expect, test } from "vitest";
import { CompileError } from "../../host/compiler/errors.ts";
import { compiled } from "./compiled.ts";

function errorOf(source: string): [string, string] | null {
  try {
    compiled(source);
    return null;
  } catch (error) {
    if (!(error instanceof CompileError) || error.type !== "SyntaxError") throw error;
    return [error.message, `${error.lineno}:${error.offset}-${error.end_lineno}:${error.end_offset}`];
  }
}

test.each([
  ["return", "'return' outside function", "1:1-1:7"],
  ["class C: yield", "'yield' outside function", "1:10-1:15"],
  ["def f(a, a): pass", "duplicate argument 'a' in function definition", "1:10-1:11"],
  ["def f():\n  x = 1\n  global x", "name 'x' is assigned to before global declaration", "3:3-3:11"],
  ["def f(x): nonlocal x", "name 'x' is parameter and nonlocal", "1:11-1:21"],
  ["def f():\n  print(x)\n  nonlocal x", "name 'x' is used prior to nonlocal declaration", "3:3-3:13"],
  ["def f():\n  global x\n  x: int", "annotated name 'x' can't be global", "3:3-3:9"],
  ["nonlocal x", "nonlocal declaration not allowed at module level", "1:1-1:11"],
  ["def f(): nonlocal x", "no binding for nonlocal 'x' found", "1:10-1:20"],
  ["def f[T]():\n  nonlocal T", "nonlocal binding not allowed for type parameter 'T'", "2:3-2:13"],
  ["def f(): from m import *", "import * only allowed at module level", "1:24-1:25"],
  [
    "x = 1\nfrom __future__ import annotations",
    "from __future__ imports must occur at the beginning of the file",
    "2:1-2:35",
  ],
  ["from __future__ import braces", "not a chance", "1:24-1:30"],
  ["from __future__ import nothing", "future feature nothing is not defined", "1:24-1:31"],
  ["break", "'break' outside loop", "1:1-1:6"],
  ["while x:\n  def f(): continue", "'continue' not properly in loop", "2:12-2:20"],
  [
    "for x in y:\n  try: pass\n  except* E: break",
    "'break', 'continue' and 'return' cannot appear in an except* block",
    "3:14-3:19",
  ],
  ["try: pass\nexcept: pass\nexcept E: pass", "default 'except:' must be last", "2:1-2:13"],
  ["await x", "'await' outside function", "1:1-1:8"],
  ["def f(): await x", "'await' outside async function", "1:10-1:17"],
  ["def f(): [x async for x in y]", "asynchronous comprehension outside of an asynchronous function", "1:10-1:30"],
  ["def f():\n  async with x: pass", "'async with' outside async function", "2:3-2:21"],
  ["async def f(): yield from x", "'yield from' inside async function", "1:16-1:28"],
  ["async def f():\n  yield\n  return 1", "'return' with value in async generator", "3:3-3:11"],
  ["def f(): [(yield) for x in y]", "'yield' inside list comprehension", "1:12-1:17"],
  ["[x := 1 for x in y]", "assignment expression cannot rebind comprehension iteration variable 'x'", "1:2-1:3"],
  ["[x for x in (y := z)]", "assignment expression cannot be used in a comprehension iterable expression", "1:14-1:20"],
  [
    "[x for x in y if (z := 1) for z in y]",
    "comprehension inner loop cannot rebind assignment expression target 'z'",
    "1:31-1:32",
  ],
  [
    "class C: [y := 1 for x in z]",
    "assignment expression within a comprehension cannot be used in a class body",
    "1:11-1:12",
  ],
  ["def f(x: (yield)): pass", "yield expression cannot be used within an annotation", "1:11-1:16"],
  ["type A = (x := 1)", "named expression cannot be used within a type alias", "1:11-1:17"],
  ["def f[T: (await x)](): pass", "await expression cannot be used within a TypeVar bound", "1:11-1:18"],
  ["def f[T, T](): pass", "duplicate type parameter 'T'", "1:10-1:11"],
  ["def f[T = int, U](): pass", "non-default type parameter 'U' follows default type parameter", "1:16-1:17"],
  ["__debug__ = 1", "cannot assign to __debug__", "1:1-1:10"],
  ["del __debug__", "cannot delete __debug__", "1:5-1:14"],
  ["f(__debug__=1)", "cannot assign to __debug__", "1:3-1:14"],
  ["f(a=1, a=2)", "keyword argument repeated: a", "1:8-1:11"],
  ["*a = b", "starred assignment target must be in a list or tuple", "1:1-1:3"],
  ["*a, *b = c", "multiple starred expressions in assignment", "1:1-1:7"],
  ["x = *a", "can't use starred expression here", "1:5-1:7"],
  ["match x:\n  case a: pass\n  case 1: pass", "name capture 'a' makes remaining patterns unreachable", "2:8-2:9"],
  ["match x:\n  case [a, a]: pass", "multiple assignments to name 'a' in pattern", "2:12-2:13"],
  ["match x:\n  case [*a, *b]: pass", "multiple starred names in sequence pattern", "2:8-2:16"],
  ["match x:\n  case [a] | [b]: pass", "alternative patterns bind different names", "2:8-2:17"],
  ["match x:\n  case {1: a, 1.0: b}: pass", "mapping pattern checks duplicate key (1.0)", "2:8-2:22"],
  ["match x:\n  case C(a=1, a=2): pass", "attribute name repeated in class pattern: a", "2:17-2:18"],
  ['match x:\n  case f"": pass', "patterns may only match literals and attribute lookups", "2:8-2:11"],
])("%j is a SyntaxError", (source, message, place) => {
  expect(errorOf(source)).toEqual([message, place]);
});

test("blocks nest only so deep", () => {
  const nested = (depth: number) =>
    Array.from({ length: depth }, (_, n) => `while x:\n${" ".repeat(n + 1)}`).join("") + "pass";
  expect(errorOf(nested(21))).toBeNull();
  expect(errorOf(nested(22))?.[0]).toBe("too many statically nested blocks");
});

test.each([
  ["x is 1", ['1: "is" with \'int\' literal. Did you mean "=="?']],
  ["() is not x", ['1: "is not" with \'tuple\' literal. Did you mean "!="?']],
  ['assert (x, "why")', ["1: assertion is always true, perhaps remove parentheses?"]],
  ["[1](2)", ["1: 'list' object is not callable; perhaps you missed a comma?"]],
  ["None[0]", ["1: 'NoneType' object is not subscriptable; perhaps you missed a comma?"]],
  ["[1][2, 3]", ["1: list indices must be integers or slices, not tuple; perhaps you missed a comma?"]],
  [
    'def f():\n  try: pass\n  finally: return x is ""',
    ["3: 'return' in a 'finally' block", '3: "is" with \'str\' literal. Did you mean "=="?'],
  ],
  ["for x in y:\n  try: pass\n  finally: break", ["3: 'break' in a 'finally' block"]],
])("%j gives a SyntaxWarning", (source, expected) => {
  const warnings: string[] = [];
  compiled(source, { warn: ({ lineno, message }) => warnings.push(`${lineno}: ${message}`) });
  expect(warnings).toEqual(expected);
});
