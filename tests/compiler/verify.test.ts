import { expect, test } from "vitest";
import { assemble } from "../../host/compiler/bytecode/assemble.ts";
import { borrowed, CodeFlag, consumed, type Handler, NOTHING, Op } from "../../host/compiler/bytecode/code.ts";
import { LocalKind, SourceTag } from "../../host/compiler/bytecode/format.ts";
import { type StoredCode, verify } from "../../host/compiler/bytecode/verify.ts";

// The frame: a parameter, a variable, a cell and three temporaries.
const [PARAMETER, VARIABLE, CELL, FIRST, SECOND, THIRD, OUTSIDE] = [0, 1, 2, 3, 4, 5, 6];
const [OTHER, NAME, NAMES, CLOSURE] = [0, 1, 2, 3];
const VALUE = (OTHER << 2) | SourceTag.Constant;
const RETURN = [Op.Return, VALUE];
const FILL = [Op.Move, FIRST, VALUE];

interface Changes extends Partial<StoredCode> {
  /** By instruction. */
  handlers?: Record<number, Handler>;
  unsafeAt?: number;
}

function check(rows: number[][], { handlers = {}, unsafeAt, ...fields }: Changes = {}): void {
  const instructions = rows.map(([opcode, ...operands], index) => ({
    opcode,
    operands,
    isSafePoint: index !== unsafeAt,
    position: null,
    handler: handlers[index] ?? null,
  }));
  verify({
    argumentCount: 1,
    positionalOnlyCount: 0,
    keywordOnlyCount: 0,
    registerCount: OUTSIDE,
    flags: CodeFlag.Optimized,
    localKinds: Uint8Array.of(LocalKind.Variable, LocalKind.Variable, LocalKind.Cell),
    constants: [{ kind: "other" }, { kind: "string" }, { kind: "names", count: 2 }, { kind: "code", freeCount: 1 }],
    ...assemble(instructions, 1),
    ...fields,
  });
}

test("sound code passes", () => {
  const rows = [
    [Op.MakeCell, CELL],
    [Op.MakeFunction, VARIABLE, CLOSURE, NOTHING, NOTHING, NOTHING, borrowed(CELL)],
    [Op.LoadMethod, FIRST, borrowed(PARAMETER), NAME],
    [Op.Call, FIRST + 1, consumed(FIRST), consumed(SECOND), NAMES + 1, VALUE, borrowed(VARIABLE)],
    [Op.Return, consumed(FIRST)],
    [Op.Reraise, consumed(FIRST)],
  ];
  expect(() => check(rows, { handlers: { 3: { target: 5, register: FIRST } } })).not.toThrow();
});

const generator = { flags: CodeFlag.Generator };
const pair = [Op.LoadMethod, FIRST, VALUE, NAME];
const kinds = (...localKinds: number[]) => ({ localKinds: Uint8Array.from(localKinds) });
const handled = (index: number, target: number, register: number) => ({ handlers: { [index]: { target, register } } });

test.each<[string, number[][], string, Changes?]>([
  ["no instructions", [], "past the last"],
  ["falling off the end", [[Op.Nop]], "past the last"],
  ["an unknown opcode", [], "unknown opcode", { bytecode: Uint8Array.of(0xfe, 0x7f) }],
  ["missing operands", [], "cut short", { bytecode: Uint8Array.of(Op.Move << 1) }],
  ["a huge number", [], "too large", { bytecode: Uint8Array.of(255, 255, 255, 255, 255, 1) }],
  ["a range outside the code", [RETURN], "bad range", { exceptionTable: Uint8Array.of(0, 2, 0, FIRST) }],
  ["a negative count", [RETURN], "out of range", { keywordOnlyCount: -1 }],
  ["more parameters than locals", [RETURN], "disagree", { argumentCount: 4 }],
  ["more locals than registers", [RETURN], "disagree", { registerCount: 2 }],
  ["a free parameter", [RETURN], "wrong kind", kinds(LocalKind.Free)],
  ["a local after a free variable", [RETURN], "wrong kind", kinds(LocalKind.Variable, LocalKind.Free, LocalKind.Cell)],
  ["a destination outside the frame", [[Op.Move, OUTSIDE, VALUE], RETURN], "valid destination"],
  ["overwriting a cell", [[Op.Move, CELL, VALUE], RETURN], "valid destination"],
  ["a source outside the frame", [[Op.Return, borrowed(OUTSIDE)]], "valid source"],
  ["a missing constant", [[Op.Return, (9 << 2) | SourceTag.Constant]], "valid source"],
  ["a missing source", [[Op.Return, NOTHING]], "valid source"],
  ["consuming a local", [[Op.Return, consumed(PARAMETER)]], "valid source"],
  ["half a pair outside the frame", [[Op.LoadMethod, THIRD, VALUE, NAME], RETURN], "valid pair"],
  ["a name that is not a string", [[Op.DeleteGlobal, OTHER], RETURN], "valid name"],
  ["code that is not code", [[Op.MakeFunction, VARIABLE, NAME, NOTHING, NOTHING, NOTHING], RETURN], "valid code"],
  ["keywords that are not names", [[Op.Call, 0, VALUE, NOTHING, NAME + 1], RETURN], "valid keywords"],
  ["an unknown operator", [[Op.Binary, VARIABLE, VALUE, VALUE, 26], RETURN], "valid integer"],
  ["a variable as a cell", [[Op.DeleteCell, PARAMETER], RETURN], "valid register"],
  ["dropping a local", [[Op.Drop, PARAMETER], RETURN], "valid register"],
  ["too many keywords", [[Op.Call, 0, VALUE, NOTHING, NAMES + 1, VALUE], RETURN], "more keywords"],
  ["too few cells", [[Op.MakeFunction, VARIABLE, CLOSURE, NOTHING, NOTHING, NOTHING], RETURN], "number of cells"],
  ["a value as a cell", [[Op.MakeFunction, VARIABLE, CLOSURE, NOTHING, NOTHING, NOTHING, VALUE], RETURN], "not a cell"],
  ["half an entry", [[Op.BuildDict, VARIABLE, VALUE], RETURN], "without a value"],
  ["a star past the end", [[Op.UnpackStar, VALUE, 1, VARIABLE], RETURN], "starred items"],
  ["a namespace in a function", [[Op.LoadNamespace, VARIABLE], RETURN], "no namespace"],
  ["a jump out of the code", [[Op.Jump, 1]], "target out of range"],
  ["a loop that spends no steps", [[Op.Jump, 0]], "jumps backwards"],
  ["a loop made of exceptions", [[Op.Nop], RETURN], "behind", handled(1, 0, FIRST)],
  ["a loop with no safe point", [[Op.Nop], [Op.Loop, 1]], "safe point", { unsafeAt: 1 }],
  ["a handler that releases locals", [RETURN, RETURN], "not a temporary", handled(0, 1, VARIABLE)],
  ["yielding in a function", [[Op.Yield, 0, VALUE], RETURN], "not in a generator"],
  ["making a generator in a function", [[Op.MakeGenerator], RETURN], "not at the start"],
  ["yielding too early", [[Op.Yield, 0, VALUE], [Op.MakeGenerator], RETURN], "must start", generator],
  ["making a generator twice", [[Op.MakeGenerator], [Op.Loop, 0]], "target out of range", generator],
  ["an unbound local", [[Op.Return, borrowed(VARIABLE)]], "may be unbound"],
  [
    "a deleted local",
    [
      [Op.Unbind, PARAMETER],
      [Op.Return, borrowed(PARAMETER)],
    ],
    "may be unbound",
  ],
  ["a cell that was never made", [[Op.DeleteCell, CELL], RETURN], "may be unbound"],
  ["a parameter that is not yet a cell", [[Op.DeleteCell, PARAMETER], RETURN], "may be unbound", kinds(0x60)],
  [
    "a local that a later pass deletes",
    [
      [Op.Not, VARIABLE, borrowed(PARAMETER)],
      [Op.Unbind, PARAMETER],
      [Op.Loop, 0],
    ],
    "may be unbound",
  ],
  [
    "the variable of a loop that may not run",
    [FILL, [Op.ForNext, VARIABLE, FIRST, 1], [Op.Return, borrowed(VARIABLE)]],
    "may be unbound",
  ],
  [
    "a local whose assignment raised",
    [[Op.Not, VARIABLE, VALUE], RETURN, [Op.Raise, borrowed(VARIABLE), NOTHING]],
    "may be unbound",
    handled(0, 2, FIRST),
  ],
  ["an empty temporary", [[Op.Return, consumed(FIRST)]], "holds no value"],
  ["a use after consuming", [FILL, [Op.Drop, FIRST], [Op.Return, borrowed(FIRST)]], "holds no value"],
  ["consuming twice at once", [FILL, [Op.DeleteItem, consumed(FIRST), consumed(FIRST)], RETURN], "holds no value"],
  ["a self that may be nothing", [pair, [Op.Raise, consumed(FIRST), consumed(SECOND)]], "holds no value"],
  ["a self without its callee", [pair, [Op.Call, 0, VALUE, consumed(SECOND), 0], RETURN], "not a pair"],
  ["overwriting a temporary", [FILL, FILL, RETURN], "still in use"],
  ["returning with a temporary", [FILL, RETURN], "still in use"],
  ["paths that disagree", [[Op.JumpIf, 2, VALUE, 0], FILL, [Op.Raise, NOTHING, NOTHING]], "different temporaries"],
  [
    "a handler that needs what its body consumes",
    [FILL, [Op.Drop, FIRST], RETURN, [Op.Reraise, consumed(SECOND)]],
    "different temporaries",
    handled(1, 3, SECOND),
  ],
])("%s is refused", (_, rows, message, changes = {}) => {
  expect(() => check(rows, changes)).toThrow(message);
});
