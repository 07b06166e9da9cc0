// The operations of the graph, each with the Wasm that follows its inputs. A word is an i32, and a long an i64.
import { type Operation, Shape, Type } from "./graph.ts";
import { Opcode } from "./opcodes.ts";
import { signed } from "./wasm.ts";

type Fold = (left: number, right: number) => number;

function operation(name: string, shape: Shape, operand: Type, type: Type, code: number[] = [], fold?: Fold): Operation {
  return { name, shape, operand, type, code, fold, isPartial: /div|rem|trunc/.test(name) };
}

const pure =
  (prefix: string, operand: Type, type: Type) =>
  (name: string, code: number | number[], fold?: Fold): Operation =>
    operation(`${prefix}.${name}`, Shape.Pure, operand, type, [code].flat(), fold);

const word = pure("i32", Type.Word, Type.Word);
const long = pure("i64", Type.Long, Type.Long);
const longTest = pure("i64", Type.Long, Type.Word);
const float = pure("f64", Type.Float, Type.Float);
const floatTest = pure("f64", Type.Float, Type.Word);

export const Word = {
  not: word("eqz", 0x45, (x) => +!x),
  equal: word("eq", 0x46, (x, y) => +(x === y)),
  notEqual: word("ne", 0x47, (x, y) => +(x !== y)),
  less: word("lt_s", 0x48),
  below: word("lt_u", 0x49, (x, y) => +(x < y)),
  add: word("add", 0x6a, (x, y) => x + y),
  subtract: word("sub", 0x6b, (x, y) => x - y),
  multiply: word("mul", 0x6c),
  divide: word("div_u", 0x6e),
  and: word("and", 0x71, (x, y) => x & y),
  or: word("or", 0x72, (x, y) => x | y),
  shiftLeft: word("shl", 0x74, (x, y) => x << y),
  shiftRight: word("shr_u", 0x76, (x, y) => x >>> y),
  widen: pure("i64", Type.Word, Type.Long)("extend_i32_u", 0xad, (x) => x),
};

export const Long = {
  equal: longTest("eq", 0x51, (x, y) => +(x === y)),
  notEqual: longTest("ne", 0x52, (x, y) => +(x !== y)),
  less: longTest("lt_s", 0x53, (x, y) => +(x < y)),
  below: longTest("lt_u", 0x54),
  greater: longTest("gt_s", 0x55, (x, y) => +(x > y)),
  lessOrEqual: longTest("le_s", 0x57, (x, y) => +(x <= y)),
  greaterOrEqual: longTest("ge_s", 0x59, (x, y) => +(x >= y)),
  leadingZeros: long("clz", 0x79),
  add: long("add", 0x7c, (x, y) => x + y),
  subtract: long("sub", 0x7d, (x, y) => x - y),
  multiply: long("mul", 0x7e, (x, y) => x * y + 0),
  divide: long("div_u", 0x80),
  and: long("and", 0x83),
  or: long("or", 0x84),
  xor: long("xor", 0x85),
  shiftLeft: long("shl", 0x86, (x, y) => x * 2 ** (y & 63)),
  shiftRight: long("shr_s", 0x87, (x, y) => Math.floor(x / 2 ** (y & 63))),
  narrow: pure("i32", Type.Long, Type.Word)("wrap_i64", 0xa7, (x) => x >>> 0),
  toFloat: pure("f64", Type.Long, Type.Float)("convert_i64_s", 0xb9),
  asFloat: pure("f64", Type.Long, Type.Float)("reinterpret_i64", 0xbf),
};

export const Float = {
  equal: floatTest("eq", 0x61),
  notEqual: floatTest("ne", 0x62),
  less: floatTest("lt", 0x63),
  greater: floatTest("gt", 0x64),
  lessOrEqual: floatTest("le", 0x65),
  greaterOrEqual: floatTest("ge", 0x66),
  absolute: float("abs", 0x99),
  negate: float("neg", 0x9a),
  ceiling: float("ceil", 0x9b),
  nearest: float("nearest", 0x9e),
  floor: float("floor", 0x9c),
  squareRoot: float("sqrt", 0x9f),
  add: float("add", 0xa0),
  subtract: float("sub", 0xa1),
  multiply: float("mul", 0xa2),
  divide: float("div", 0xa3),
  truncate: pure("i64", Type.Float, Type.Long)("trunc_f64_s", 0xb0),
  bits: pure("i64", Type.Float, Type.Long)("reinterpret_f64", 0xbd),
};

/** In the order of COMPARISONS. */
export const INT_COMPARISONS = [
  Long.less,
  Long.lessOrEqual,
  Long.equal,
  Long.notEqual,
  Long.greater,
  Long.greaterOrEqual,
];
export const FLOAT_COMPARISONS = [
  Float.less,
  Float.lessOrEqual,
  Float.equal,
  Float.notEqual,
  Float.greater,
  Float.greaterOrEqual,
];

const withWord = (number: number, step: Operation): number[] => [Opcode.Word, number, ...step.code];
const withLong = (number: bigint, step: Operation | number): number[] => [
  ...[Opcode.Long, ...signed(number)],
  ...(typeof step === "number" ? [step] : step.code),
];
const TAG_BITS = [...Long.narrow.code, ...withWord(3, Word.and)];
const FLOAT_BIAS = 0x2800000000000000n;
const [ROTATE_LEFT, ROTATE_RIGHT] = [0x89, 0x8a];
const tagTest = pure("tag", Type.Long, Type.Word);
const tagging = pure("tag", Type.Long, Type.Long);

/** See assembly/object/value.ts. */
export const Tag = {
  isInt: tagTest("isInt", [...Long.narrow.code, ...withWord(1, Word.and)], (x) => x & 1),
  isFloat: tagTest("isFloat", [...TAG_BITS, ...withWord(2, Word.equal)], (x) => +((x & 3) === 2)),
  isObject: tagTest("isObject", [...TAG_BITS, ...Word.not.code], (x) => +!(x & 3)),
  fromInt: tagging("fromInt", [...withLong(1n, Long.shiftLeft), ...withLong(1n, Long.or)], (x) => x * 2 + 1),
  toInt: tagging("toInt", withLong(1n, Long.shiftRight), (x) => Math.floor(x / 2)),
  fromFloat: pure(
    "tag",
    Type.Float,
    Type.Long,
  )("fromFloat", [...Float.bits.code, ...withLong(FLOAT_BIAS, Long.add), ...withLong(4n, ROTATE_LEFT)]),
  toFloat: pure(
    "tag",
    Type.Long,
    Type.Float,
  )("toFloat", [...withLong(4n, ROTATE_RIGHT), ...withLong(FLOAT_BIAS, Long.subtract), ...Long.asFloat.code]),
};

const load = (name: string, type: Type, opcode: number): Operation =>
  operation(`load.${name}`, Shape.Load, Type.Word, type, [opcode, 0]);
const store = (name: string, operand: Type, opcode: number): Operation =>
  operation(`store.${name}`, Shape.Store, operand, Type.Void, [opcode, 0]);

export const Load = {
  word: load("i32", Type.Word, Opcode.Load),
  long: load("i64", Type.Long, 0x29),
  float: load("f64", Type.Float, 0x2b),
  byte: load("u8", Type.Word, 0x2d),
};

export const Store = {
  word: store("i32", Type.Word, Opcode.Store),
  long: store("i64", Type.Long, 0x37),
  float: store("f64", Type.Float, 0x39),
  byte: store("u8", Type.Word, 0x3a),
};

const special = (name: string, shape: Shape, type = Type.Void): Operation => operation(name, shape, Type.Word, type);

export const Special = {
  constant: special("constant", Shape.Constant),
  frame: special("frame", Shape.Parameter, Type.Word),
  phi: special("phi", Shape.Phi),
  select: operation("select", Shape.Pure, Type.Long, Type.Long, [0x1b]),
  call: special("call", Shape.Call),
  retain: special("retain", Shape.Retain),
  release: special("release", Shape.Release),
  allocate: special("allocate", Shape.Allocate, Type.Word),
  guard: special("guard", Shape.Guard),
  step: special("step", Shape.Step),
  announce: special("announce", Shape.Announce),
  confirm: special("confirm", Shape.Confirm),
  jump: special("jump", Shape.Jump),
  label: special("label", Shape.Label),
  loop: special("loop", Shape.Loop),
  endLoop: special("end", Shape.EndLoop),
  return: special("return", Shape.Return),
  virtual: special("virtual", Shape.Virtual),
};
