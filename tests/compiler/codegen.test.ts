import { describe, expect, test } from "vitest";
import { ALLOW_TOP_LEVEL_AWAIT, CodeFlag } from "../../host/compiler/bytecode/code.ts";
import { decode, decodePositions } from "../../host/compiler/bytecode/decode.ts";
import { disassemble } from "../../host/compiler/bytecode/disassemble.ts";
import { HIDDEN_CODE_FLAG, LocalKind } from "../../host/compiler/bytecode/format.ts";
import { INSTRUCTION_NAMES } from "../../host/compiler/bytecode/instructions.ts";
import { marshalCode } from "../../host/compiler/compile.ts";
import { allCode, codeNamed, compiled } from "./compiled.ts";

function functionWith(body: string, keyword = "def"): string {
  return `${keyword} f(a, b):\n${body.replace(/^/gm, "    ")}`;
}

describe("the code of a function", () => {
  test.each(
    Object.entries({
      "arithmetic goes straight to locals": "x = a + b * 2\nx += a\nreturn x",
      "parallel assignment makes no tuple": "a, b = b, a + b\na, b = b, a\na, b = a + 1, b + 1",
      "unpacking writes locals until a target could read them": "a, b = b\na, b[a], c = a\na, *c = b",
      "a local is copied if := rebinds it": "return a + (a := 1)",
      "a local is not written before its last read": "a = b() or a\nb = a < b < a.limit",
      "tests are jumps": "if not (a < b and a is not None) or b in [1, 2]:\n    a()",
      "each arm returns for itself": "return a if a < 2 else f(a - 1)",
      loops: "for x in a:\n    if x:\n        continue\n    b += x\nwhile b:\n    b -= 1\nwhile True:\n    a()",
      "dead code goes": "if 0:\n    a()\nreturn b\nb()",
      calls: "a.m(b, key=1)\na(*b, x=1, **b)",
      "a local is checked only where it may be unbound": "if a:\n    x = 1\nb(x, x)\ndel a\nreturn a",
      "a handler cannot rely on what its body binds": "try:\n    x = a()\nexcept b as e:\n    return x\nreturn x",
      "finally keeps the value that is returned": "try:\n    return a\nfinally:\n    a = 0",
      with: "with a as x:\n    b(x)",
      "except*": "try:\n    a()\nexcept* b:\n    pass",
      "a comprehension has hidden locals": "return [a for a in a if a], [lambda: x for x in b]",
      generators: "x = yield a\nyield from (y for y in b)",
      patterns: "match a:\n    case [x, 0] | {'k': x} if b:\n        return x\n    case int():\n        pass",
      strings: "return f'{a!r:>{b}}', '%s, %-4r%%' % (a, b), '%d' % (a,), t'{a}!'",
    }),
  )("%s", (_, body) => {
    expect(disassemble(codeNamed(functionWith(body), "f"))).toMatchSnapshot();
  });

  test("coroutines", () => {
    const source = functionWith("async for x in a:\n    async with b:\n        await x", "async def");
    expect(disassemble(codeNamed(source, "f"))).toMatchSnapshot();
  });
});

test.each(
  Object.entries({
    "a class": "class C(B):\n    'Text.'\n    def m(self):\n        self.__x = super().m()",
    "deferred annotations": "x: int = 1\nclass C:\n    if x:\n        y: T",
    "type parameters": "def f[T: int](x: T = 1): pass\ntype A = int",
    imports: "import a.b, a.b as c\nfrom .m import x, y as z\nfrom m import *",
  }),
)("the code of a module with %s", (_, source) => {
  expect(disassemble(compiled(source))).toMatchSnapshot();
});

describe("constant folding", () => {
  const listing = (source: string) => disassemble(compiled(source, { mode: "eval" }));

  test.each([
    ["-7 // 2, -7 % 2, 7 % -2, ~5, 1 << 64, 2 ** 10, 1 / 4", "(-4, 1, -1, -6, 18446744073709551616, 1024, 0.25)"],
    ["0.0, -0.0, 0, False, 1 - 2j, not ()", "(0.0, -0.0, 0, False, (1-2j), True)"],
    ["'ab' * 2 + 'c', b'a' + b'b', (1,) * 2 + (None,)", "('ababc', b'ab', (1, 1, None))"],
  ])("folds %s", (source, value) => {
    expect(listing(source)).toBe(`<module>:\n  1   0* Return ${value}`);
  });

  test.each(["1 / 0", "1 % 0", "1 << -1", "2 ** 1000", "2 ** -1", "'a' * 10000", "1 + 'a'", "(1, 2) * 1000"])(
    "leaves %s to run time",
    (source) => expect(listing(source)).toContain("Binary"),
  );

  test("keeps equal constants of different types apart", () => {
    expect(compiled("f(0, 0.0, -0.0, False, 0, (0,), (0.0,), (0,))").constants).toHaveLength(8);
  });
});

describe("code objects", () => {
  test("names", () => {
    const source = "def f():\n global g\n def g(): pass\n class C:\n  def m(s): return (lambda: 0 for _ in s)";
    expect(allCode(compiled(source)).map((code) => code.qualifiedName)).toEqual([
      "<module>",
      "f",
      "g",
      "f.<locals>.C",
      "f.<locals>.C.m",
      "f.<locals>.C.m.<locals>.<genexpr>",
      "f.<locals>.C.m.<locals>.<genexpr>.<lambda>",
    ]);
  });

  test("locals are parameters, variables, cells and free variables", () => {
    const source = "def f(z):\n def g(a, /, b, *c, d, **e):\n  y = x = 1\n  return lambda: (z, y, b)";
    const code = codeNamed(source, "g");
    const { Variable, Cell, Free } = LocalKind;
    expect(code.localNames).toEqual(["a", "b", "d", "c", "e", "x", "y", "z"]);
    expect([...code.localKinds]).toEqual([
      Variable,
      Variable | Cell,
      Variable,
      Variable,
      Variable,
      Variable,
      Cell,
      Free,
    ]);
    expect(code).toMatchObject({ argumentCount: 2, positionalOnlyCount: 1, keywordOnlyCount: 1, flags: 0x1f });
  });

  test("docstrings lose their margin, and go at level 2", () => {
    const source = 'def f():\n    """ One.\n\n\t  Two.\n\tThree.\n    """\n    assert f';
    expect(codeNamed(source, "f").constants[0]).toBe("One.\n\n  Two.\nThree.\n");
    expect(codeNamed(source, "f", { optimize: 1 }).constants).toEqual(["One.\n\n  Two.\nThree.\n", null]);
    expect(codeNamed(source, "f", { optimize: 2 })).toMatchObject({ constants: [null], flags: 3 });
  });

  test("options set flags", () => {
    expect(allCode(compiled("lambda: 0", { hidden: true })).map(({ flags }) => flags & HIDDEN_CODE_FLAG)).not.toContain(
      0,
    );
    expect(compiled("await x", { flags: ALLOW_TOP_LEVEL_AWAIT }).flags).toBe(CodeFlag.Coroutine);
    expect(compiled("x", { flags: ALLOW_TOP_LEVEL_AWAIT }).flags).toBe(0);
    expect(compiled("x\n", { mode: "single" }).constants).toContain("display");
  });

  test.each([
    "dict[str, int | None]",
    "(a + b) * -c ** 2",
    "lambda x, /, y=1, *z, k: (x, y)",
    "f(*a, k=[x for x in y if z])[1:2, ::3]",
    "f'{a!r:>{b}} {{'",
    "(1e+16, 1.5, 2j, b'\\x00', \"it's\", ...)",
  ])("the future import keeps %s as text", (annotation) => {
    expect(compiled(`from __future__ import annotations\nx: ${annotation}`).constants).toContain(annotation);
  });

  test("positions count bytes, and a method is placed at its name", () => {
    const code = compiled("('é' + x\n  .m(1))", { mode: "eval" });
    const instructions = decode(code.bytecode, code.exceptionTable);
    decodePositions(instructions, code.positions, code.firstLine);
    const rows = instructions.map(
      ({ opcode, position: at }) =>
        `${INSTRUCTION_NAMES[opcode]} ${at?.lineno}:${at?.col_offset}-${at?.end_lineno}:${at?.end_col_offset}`,
    );
    expect(rows.slice(0, 4)).toEqual(["LoadName 1:8-1:9", "LoadMethod 2:3-2:4", "Call 2:3-2:7", "Binary 1:1-2:7"]);
  });

  test.each([
    ["-2**40", "6c fd ff ff ff 00 00 00 00 00 04"],
    ["1.5", "67 00 00 00 00 00 00 f8 3f"],
    ["'ab', 'a b', 'ab'", "29 03 da 02 61 62 fa 03 61 20 62 72 01 00 00 00"],
    ["'\\ud800€'", "f5 06 00 00 00 ed a0 80 e2 82 ac"],
  ])("marshals %s", (source, bytes) => {
    const written = Array.from(marshalCode(compiled(source, { mode: "eval" })), (byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    expect(written.join(" ")).toContain(`29 01 ${bytes}`);
  });
});
