// Binary and unary operators. Ints stay tagged, and floats are unboxed.
import { BINARY_OPERATORS } from "../../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Kind, Life, type Node, type Operation, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Float, Load, Long, Tag, Word } from "../operations.ts";
import { Flag, Place } from "../state.ts";
import { callOperator, callReflected, inlineUnary } from "./calls.ts";
import { calculateComplex } from "./complex.ts";
import { truthOf } from "./conditions.ts";
import { callHarmlessSlot, callSlot, type Rule, type Rules } from "./dispatch.ts";
import * as integers from "./integers.ts";
import { calculateLarge, mayBeLarge, negateLarge } from "./large-integers.ts";

const { types: TYPES, helper: HELPER } = LAYOUT;
/** A specialised form that has declined this often has met operands that it does not suit. */
const UNSETTLED_ATTEMPTS = 6;

type Operator = (typeof BINARY_OPERATORS)[number];

const ON_INTS: Partial<Record<Operator, (builder: Builder, left: Node, right: Node) => Node>> = {
  ...{
    "+": integers.add,
    "-": integers.subtract,
    "*": integers.multiply,
    "//": integers.floorDivide,
    "%": integers.remainder,
  },
  ...{ "<<": integers.shiftLeft, ">>": integers.shiftRight, "&": integers.and, "|": integers.or, "^": integers.xor },
};
const ON_FLOATS: Partial<Record<Operator, Operation>> = {
  "+": Float.add,
  "-": Float.subtract,
  "*": Float.multiply,
  "/": Float.divide,
};
const BY_HELPER: Partial<Record<Operator, number>> = { "%": HELPER.floatRemainder, "//": HELPER.floatQuotient };

export const isNumeric = (type: number): boolean => type === TYPES.int || type === TYPES.float;
export const isFloat = (builder: Builder, value: Node): boolean => builder.knownType(value) === TYPES.float;

/** A float, or an int that a float holds exactly. Unless `type` says which, it may be either. */
export function asNumber(builder: Builder, value: Node, type = 0): Node {
  if (value.type !== Type.Long) return builder.asFloat(value);
  type = builder.knownType(value) || type;
  if (type && type !== TYPES.int) return builder.asFloat(value);
  if (type) builder.guard(integers.isWithin(builder, builder.asInt(value), 53));
  const converted = builder.pure(Long.toFloat, type ? integers.untag(builder, value) : builder.pure(Tag.toInt, value));
  if (type) return converted;
  const isInt = builder.pure(Tag.isInt, value);
  builder.guard(
    builder.either(builder.both(isInt, integers.isWithin(builder, value, 53)), builder.pure(Tag.isFloat, value)),
  );
  builder.learn(value, Kind.Uncounted);
  return builder.select(isInt, converted, builder.pure(Tag.toFloat, value));
}

/** `asNumber`, and also a float that has no tag, such as an infinity. */
export function asAnyNumber(builder: Builder, value: Node): Node {
  if (value.type !== Type.Long || (isNumeric(builder.knownType(value)) && !builder.isObject(value)))
    return asNumber(builder, value);
  const isObject = builder.pure(Tag.isObject, value);
  const object = builder.select(isObject, builder.address(value), builder.word(LAYOUT.address.none));
  const isBoxed = builder.pure(
    Word.equal,
    builder.load(Load.word, object, LAYOUT.object.type, Place.Type),
    TYPES.float,
  );
  const boxed = builder.load(Load.float, object, LAYOUT.float.number, Place.Immutable);
  return builder.select(isBoxed, boxed, asNumber(builder, builder.select(isBoxed, builder.constant(1), value)));
}

function completeNumber(builder: Builder, destination: number, number: Node, ...sources: number[]): void {
  if (builder.advice.checksFloatsEarly && number.type === Type.Float) builder.tagged(number);
  builder.complete(destination, number, Flag.Owned, ...sources);
}

export function finite(builder: Builder, number: Node): Node {
  builder.guard(builder.pure(Float.less, builder.pure(Float.absolute, number), Infinity));
  return number;
}

export function boolAsInt(builder: Builder, value: Node): Node {
  return integers.fromWord(builder, truthOf(builder, builder.asType(value, TYPES.bool), TYPES.bool)!, 2);
}

/** For a complex number and any built-in number. */
function onComplex(builder: Builder, instruction: Instruction, operator: Operator, types: number[]): Node | undefined {
  const isSuited = types.includes(TYPES.complex) && types.every((type) => type === TYPES.complex || isNumeric(type));
  if (!isSuited || !ON_FLOATS[operator]) return undefined;
  const values = instruction.sources.map((source) => builder.read(source));
  const inLine = calculateComplex(builder, operator, values, types);
  if (inLine) return inLine;
  const operands = instruction.sources.map((source, index) => {
    const value = builder.read(source);
    if (types[index] === TYPES.complex) return builder.asType(value, TYPES.complex);
    return types[index] === TYPES.int ? builder.asInt(value) : builder.asFloat(value);
  });
  const slot = LAYOUT.slot.add + BINARY_OPERATORS.indexOf(operator);
  return builder.learn(callHarmlessSlot(builder, TYPES.complex, slot, ...operands), TYPES.complex);
}

function power(builder: Builder, left: Node, right: Node, leftType: number, rightType: number): Node | undefined {
  const exponent = isNumber(right) && right.kind === Kind.Int ? right.low : NaN;
  if (leftType === TYPES.int && rightType === TYPES.int) {
    if (!(exponent >= 2 && exponent <= 4)) return undefined;
    let result = builder.asInt(left);
    for (let count = 1; count < exponent; count++) result = integers.multiply(builder, result, left);
    return result;
  }
  const base = asNumber(builder, left, leftType);
  if (exponent === 2) return finite(builder, builder.pure(Float.multiply, base, base));
  return finite(builder, builder.call(HELPER.raiseToPower, Type.Float, base, asNumber(builder, right, rightType)));
}

function onNumbers(
  builder: Builder,
  instruction: Instruction,
  operator: Operator,
  leftType: number,
  rightType: number,
): Node | undefined {
  let [left, right] = [builder.read(instruction.get("left")), builder.read(instruction.get("right"))];
  const isLogical = leftType === TYPES.bool && rightType === TYPES.bool && "&|^".includes(operator);
  if (leftType === TYPES.bool) [left, leftType] = [boolAsInt(builder, left), TYPES.int];
  if (rightType === TYPES.bool) [right, rightType] = [boolAsInt(builder, right), TYPES.int];
  if (isLogical) return builder.boolean(builder.pure(Long.notEqual, ON_INTS[operator]!(builder, left, right), 1));
  if (operator === "**") return power(builder, left, right, leftType, rightType);
  const areInts = leftType === TYPES.int && rightType === TYPES.int;
  if (areInts && operator !== "/") return ON_INTS[operator]?.(builder, builder.asInt(left), builder.asInt(right));
  const operation = ON_FLOATS[operator];
  const helper = BY_HELPER[operator];
  if (!operation && !helper) return undefined;
  // The low bits of `method` say which operands have been ints. Those may be floats at other times.
  const mixed = builder.level ? 3 : instruction.form.endsWith("Float") ? instruction.get("method") : 0;
  const [x, y] = [
    asNumber(builder, left, mixed & 1 ? 0 : leftType),
    asNumber(builder, right, mixed & 2 ? 0 : rightType),
  ];
  if (operator === "/" || helper) builder.guard(builder.pure(Float.notEqual, y, 0));
  if (operator !== "/" && !isFloat(builder, left) && !isFloat(builder, right))
    builder.guard(builder.not(builder.pure(Word.and, builder.pure(Tag.isInt, left), builder.pure(Tag.isInt, right))));
  return operation ? builder.pure(operation, x, y) : builder.call(helper!, Type.Float, x, y);
}

function addStrings(builder: Builder, instruction: Instruction): void {
  const [destination, source, other] = [
    instruction.get("destination"),
    instruction.get("left"),
    instruction.get("right"),
  ];
  const [left, right] = [source, other].map((operand) => builder.asType(builder.read(operand), TYPES.str));
  const { values } = builder.state;
  const index = builder.indexOf(source);
  // `text += more` can grow the string where it is, unless a register is borrowing it.
  const isLastUse =
    (source & 1 || source === destination) && values.indexOf(left) === values.lastIndexOf(left) && left !== right;
  const grows = isLastUse && builder.get(index).flag & Flag.Owned && builder.isCounted(left);
  // Another load of the same string may be borrowing it too.
  if (grows) builder.secure(Life.Stable);
  const result = builder.callLeaf(
    grows ? HELPER.extendString : HELPER.concatenatePair,
    builder.address(left),
    builder.address(right),
  );
  result.kind = TYPES.str;
  if (grows) builder.set(index, source & 1 ? builder.spent : builder.nothing, Flag.Owned);
  builder.complete(destination, result, Flag.Owned, source, other);
}

const SETS: number[] = [TYPES.set, TYPES.frozenSet];
const CONCATENATED: number[] = [TYPES.list, TYPES.tuple, TYPES.bytes];

/** Where it is known which slot answers. Returns false, with no effect, otherwise. */
function onContainers(builder: Builder, instruction: Instruction, leftType: number, rightType: number): boolean {
  const { sources } = instruction;
  const operator = BINARY_OPERATORS[instruction.get("operator")];
  const isOnSets = SETS.includes(leftType) && SETS.includes(rightType) && "|&-^".includes(operator);
  if (!isOnSets && !(operator === "+" && leftType === rightType && CONCATENATED.includes(leftType))) return false;
  const slot = isOnSets ? LAYOUT.slot.add + instruction.get("operator") : LAYOUT.slot.concatenate;
  const operands = [leftType, rightType].map((type, index) => builder.asType(builder.read(sources[index]), type));
  const result = callSlot(builder, builder.heap.slot(leftType, slot), slot, ...operands);
  builder.complete(instruction.get("destination"), builder.learn(result, leftType), Flag.Owned, ...sources);
  return true;
}

/** The types to expect of two operands. A number's survives one failure if either is a float. */
export function operandTypes(builder: Builder, instruction: Instruction): [number, number] {
  const [left, right] = [builder.read(instruction.get("left")), builder.read(instruction.get("right"))];
  const [seenLeft, seenRight] = [instruction.get("leftType"), instruction.get("rightType")];
  const { form, family, attempts } = instruction;
  if (form !== family.name && attempts >= UNSETTLED_ATTEMPTS && form !== "BinaryPython") return [0, 0];
  const known: [number, number] = [builder.likelyType(left, seenLeft), builder.likelyType(right, seenRight)];
  if (!builder.level) return known;
  const types: [number, number] = [known[0] || seenLeft, known[1] || seenRight];
  return types.includes(TYPES.float) && types.every(isNumeric) ? types : [0, 0];
}

/** Whether two operands are best taken for ints of any size. With `grows`, small ones may give a large result. */
export function areLarge(builder: Builder, instruction: Instruction, grows = false): boolean {
  const values = [builder.read(instruction.get("left")), builder.read(instruction.get("right"))];
  const { form, family, attempts } = instruction;
  const isUnsettled = form !== family.name && attempts >= UNSETTLED_ATTEMPTS;
  const areTagged = values.every((value) => value.type === Type.Long && builder.kindOf(value) === Kind.Int);
  if (areTagged && (family.name !== "Binary" || !(builder.level || isUnsettled || grows))) return false;
  return mayBeLarge(builder, values, [instruction.get("leftType"), instruction.get("rightType")], isUnsettled);
}

const binary: Rule = (builder, instruction, walker) => {
  if (instruction.form === "BinaryPython") return callOperator(walker, instruction);
  const operator = BINARY_OPERATORS[instruction.get("operator") % BINARY_OPERATORS.length];
  const [left, right] = instruction.sources.map((source) => builder.read(source));
  if (ON_INTS[operator] && areLarge(builder, instruction, "*<<".includes(operator))) {
    const result = calculateLarge(builder, operator, BINARY_OPERATORS.indexOf(operator), left, right);
    return builder.complete(instruction.get("destination"), result, Flag.Owned, ...instruction.sources);
  }
  const [leftType, rightType] = operandTypes(builder, instruction);
  if (isNumeric(leftType) && rightType > LAYOUT.address.heap)
    return callReflected(walker, instruction, leftType, rightType);
  if (leftType === TYPES.str && rightType === TYPES.str && operator === "+") return addStrings(builder, instruction);
  if (onContainers(builder, instruction, leftType, rightType)) return;
  const result = [leftType, rightType].every((type) => isNumeric(type) || type === TYPES.bool)
    ? onNumbers(builder, instruction, operator, leftType, rightType)
    : onComplex(builder, instruction, operator, [leftType, rightType]);
  if (!result) return false;
  completeNumber(builder, instruction.get("destination"), result, instruction.get("left"), instruction.get("right"));
};

const unary: Rule = (builder, instruction, walker) => {
  const source = instruction.get("value");
  const value = builder.read(source);
  const type = builder.level ? 0 : builder.likelyType(value, instruction.get("valueType"));
  const operator = instruction.get("operator");
  let result: Node;
  if (operator !== 1 && mayBeLarge(builder, [value], [instruction.get("valueType")]))
    result = negateLarge(builder, operator, value);
  else if (type === TYPES.float && !operator) result = builder.pure(Float.negate, builder.asFloat(value));
  else if (type === TYPES.int && operator !== 1)
    result = integers.subtract(builder, builder.constant(operator ? -1 : 1), builder.asInt(value));
  else return inlineUnary(walker, instruction, type, value, LAYOUT.slot.negative + operator);
  completeNumber(builder, instruction.get("destination"), result, source);
};

export const ARITHMETIC: Rules = { Binary: binary, Unary: unary };
