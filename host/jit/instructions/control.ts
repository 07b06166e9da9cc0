// Tests, jumps and loops.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import { type Instruction, LENGTH } from "../heap.ts";
import type { Walker } from "../walk.ts";
import type { Operation } from "../wasm.ts";
import { asNumber, isFloat, tag } from "./arithmetic.ts";
import { characterValue, findPlainItem } from "./containers.ts";
import type { Rule } from "./dispatch.ts";

const { address: ADDRESS, types: TYPES } = LAYOUT;
/** In the order of COMPARISONS. */
const INT_COMPARISONS: Operation[] = ["i64.lt_s", "i64.le_s", "i64.eq", "i64.ne", "i64.gt_s", "i64.ge_s"];
const FLOAT_COMPARISONS: Operation[] = ["f64.lt", "f64.le", "f64.eq", "f64.ne", "f64.gt", "f64.ge"];

export function spendStep(builder: Builder): void {
  builder.put(ADDRESS.fuel, 0, builder.pure("i32.sub", builder.reload("i32", ADDRESS.fuel), 1));
}

function truthOf(builder: Builder, value: Node): Node {
  if (value.type === "f64") return builder.pure("f64.ne", value, builder.float(0));
  if (value.unboxed?.type === "i32") return value.unboxed;
  const kind = builder.state.kindOf(value);
  if (kind === "int") return builder.pure("i64.ne", value, 1n);
  const length = (address: Node): Node => builder.pure("i32.ne", builder.load("i32", address, LENGTH), 0);
  if (kind === TYPES.list || kind === TYPES.str || kind === TYPES.tuple) return length(builder.address(value));
  // A tagged value is looked at as if it were None, so that nothing here needs a branch.
  const isObject = builder.hasTag(value, 0);
  const object = builder.select(isObject, builder.address(value), ADDRESS.none);
  const type = builder.load("i32", object, LAYOUT.object.type);
  const slot = (index: number): Node => builder.load("i32", type, LAYOUT.type.slots + index * 4);
  const isSized = builder.pure("i32.and", builder.load("i32", type, LAYOUT.type.flags), LAYOUT.constant.storesLength);
  const isPlain = builder.pure(
    "i32.eqz",
    builder.pure("i32.or", slot(LAYOUT.constant.truthSlot), slot(LAYOUT.constant.lengthSlot)),
  );
  const isSingleton = builder.pure(
    "i32.lt_u",
    builder.pure("i32.sub", object, ADDRESS.none),
    ADDRESS.true - ADDRESS.none + 1,
  );
  const isSimple = builder.pure("i32.and", isSingleton, builder.pure("i32.ne", object, ADDRESS.notImplemented));
  const isKnown = builder.pure("i32.or", builder.pure("i32.or", isSized, isPlain), isSimple);
  builder.guard(builder.select(builder.hasTag(value, 2), 0, isKnown));
  const isTrue = builder.select(
    isSized,
    length(object),
    builder.pure("i32.or", isPlain, builder.pure("i32.eq", object, ADDRESS.true)),
  );
  return builder.select(isObject, isTrue, builder.pure("i64.ne", value, 1n));
}

function identical(builder: Builder, { fields }: Instruction): Node {
  const [left, right] = [fields.left, fields.right].map((operand) => builder.tagged(builder.read(operand)));
  return builder.pure("i64.eq", left, right);
}

const expecting = (builder: Builder, condition: Node, expected: number): Node =>
  expected ? condition : builder.pure("i32.eqz", condition);

function branch(walker: Walker, { fields }: Instruction, condition: Node, ...sources: number[]): void {
  walker.builder.consume(...sources);
  walker.jump(fields.target, expecting(walker.builder, condition, fields.expected));
}

function compareInts(builder: Builder, { fields }: Instruction): Node {
  const [left, right] = [fields.left, fields.right].map((operand) => builder.asInt(builder.read(operand)));
  return builder.pure(INT_COMPARISONS[fields.operator], left, right);
}

function compareFloats(builder: Builder, { fields }: Instruction): Node {
  const [left, right] = [fields.left, fields.right].map((operand) => asNumber(builder, builder.read(operand), true));
  return builder.pure(FLOAT_COMPARISONS[fields.operator], left, right);
}

function compareStrings(builder: Builder, { fields }: Instruction): Node {
  const [left, right] = [fields.left, fields.right].map((operand) => builder.tagged(builder.read(operand)));
  const [first, second] = [left, right].map((value) => builder.asType(value, TYPES.str));
  const isCharacter = (value: Node): boolean => {
    const address = Number(value.constant ?? 0);
    return address >= ADDRESS.characters && address < ADDRESS.characters + 256 * 32;
  };
  let isEqual: Node;
  if (isCharacter(left) || isCharacter(right)) {
    // One character against a string: its length, its width and its first byte.
    const [known, other] = isCharacter(left) ? [left, second] : [right, first];
    const isSingle = builder.pure("i32.eq", builder.load("i32", other, LENGTH), 1);
    const width = builder.pure("i32.shl", builder.load("u8", other, LAYOUT.str.shift), 8);
    const character = builder.pure("i32.or", width, builder.load("u8", other, LAYOUT.str.data));
    isEqual = builder.pure(
      "i32.and",
      isSingle,
      builder.pure("i32.eq", character, (Number(known.constant) - ADDRESS.characters) / 32),
    );
  } else {
    isEqual = builder.call("areEqualStrings", left, right);
  }
  return expecting(builder, isEqual, Number(fields.operator === 2));
}

const jumpIf =
  (test: (builder: Builder, instruction: Instruction) => Node): Rule =>
  (builder, instruction, walker) =>
    branch(walker, instruction, test(builder, instruction), instruction.fields.left, instruction.fields.right);

function contains(builder: Builder, { fields }: Instruction): Node {
  const [item, container] = [fields.item, fields.container].map((operand) => builder.tagged(builder.read(operand)));
  if (builder.activation.caller || builder.state.kindOf(container) === TYPES.dict) {
    return builder.pure("i64.ne", findPlainItem(builder, container, item), BigInt(ADDRESS.absent));
  }
  builder.prepareToCall();
  return builder.pure(
    "i64.eq",
    builder.afterCall(builder.call("callContains", builder.frame, item, container)),
    BigInt(ADDRESS.true),
  );
}

/** Builds the step of a loop. Gives whether there is an item, and what takes it. */
function stepIterator(
  builder: Builder,
  { form, fields, address }: Instruction,
): [Node, () => [Node, boolean], boolean] {
  const value = builder.tagged(builder.read(fields.iterator));
  const kind = builder.advice.unreliable.has(address) ? "" : form.slice("ForNext".length);
  if (kind === "Range") {
    const iterator = builder.asType(value, TYPES.rangeIterator);
    const remaining = builder.reload("i64", iterator, LAYOUT.range.remaining);
    spendStep(builder);
    const take = (): [Node, boolean] => {
      const current = builder.reload("i64", iterator, LAYOUT.range.current);
      builder.put(
        iterator,
        LAYOUT.range.current,
        builder.pure("i64.add", current, builder.reload("i64", iterator, LAYOUT.range.step)),
      );
      builder.put(iterator, LAYOUT.range.remaining, builder.pure("i64.sub", remaining, 1n));
      return [tag(builder, current), true];
    };
    return [builder.pure("i64.ne", remaining, 0n), take, false];
  }
  if (kind === "List" || kind === "Tuple" || kind === "Ascii") {
    const iterator = builder.asType(
      value,
      { List: TYPES.listIterator, Tuple: TYPES.tupleIterator, Ascii: TYPES.asciiIterator }[kind],
    );
    const sequence = builder.reload("i32", iterator, LAYOUT.iterator.sequence);
    const index = builder.reload("i64", iterator, LAYOUT.iterator.index);
    spendStep(builder);
    const take = (): [Node, boolean] => {
      builder.put(iterator, LAYOUT.iterator.index, builder.pure("i64.add", index, 1n));
      const position = builder.address(index);
      if (kind === "Ascii") return [characterValue(builder, sequence, position), false];
      const items = kind === "List" ? builder.reload("i32", sequence, LAYOUT.list.items) : sequence;
      const item = builder.pure("i32.add", items, builder.pure("i32.shl", position, 3));
      return [builder.reload("i64", item, kind === "List" ? 0 : LAYOUT.list.tupleItems), false];
    };
    return [
      builder.pure("i64.lt_s", index, builder.pure("i64.extend_i32_u", builder.reload("i32", sequence, LENGTH))),
      take,
      true,
    ];
  }
  builder.prepareToCall();
  const item = builder.afterCall(builder.call("callNext", builder.frame, value));
  return [builder.pure("i64.ne", item, BigInt(ADDRESS.absent)), () => [item, true], false];
}

const forNext: Rule = (builder, instruction, walker) => {
  const { fields, index } = instruction;
  const [hasItem, take, holdsSequence] = stepIterator(builder, instruction);
  walker.jump(index + 1, builder.pure("i32.eqz", hasItem), () => {
    builder.secureBorrowed();
    if (holdsSequence) builder.call("endIteration", builder.read(fields.iterator));
    builder.consume(fields.iterator | 1);
  });
  builder.complete(fields.destination, ...take());
  walker.jump(fields.target);
};

export const CONTROL: Record<string, Rule> = {
  Jump(builder, { fields }, walker) {
    const target = builder.activation.code.instructions[fields.target];
    // A `for` starts with a jump to its last instruction. A copy of that one leaves the loop a single way in.
    const entersLoop = target.family === "ForNext" && target.fields.target > builder.instruction.index;
    if (!entersLoop) return walker.jump(fields.target);
    builder.instruction = target;
    builder.seen.set(target.address, target);
    forNext(builder, target, walker);
  },
  Loop(builder, { fields }, walker) {
    spendStep(builder);
    walker.jump(fields.target);
  },
  anyForNext: forNext,
  JumpIf: (builder, instruction, walker) =>
    branch(walker, instruction, truthOf(builder, builder.read(instruction.fields.value)), instruction.fields.value),
  Not(builder, { fields }) {
    const isFalse = builder.pure("i32.eqz", truthOf(builder, builder.read(fields.value)));
    builder.complete(fields.destination, builder.boolean(isFalse), true, fields.value);
  },
  JumpIfIs: jumpIf(identical),
  Is(builder, instruction) {
    const { destination, left, right, expected } = instruction.fields;
    builder.complete(
      destination,
      builder.boolean(expecting(builder, identical(builder, instruction), expected)),
      true,
      left,
      right,
    );
  },
  ...Object.fromEntries(
    ["Less", "LessEqual", "Equal", "NotEqual", "Greater", "GreaterEqual"].map((name) => [
      `JumpIf${name}Int`,
      jumpIf(compareInts),
    ]),
  ),
  JumpIfCompareFloat: jumpIf(compareFloats),
  JumpIfEqualString: jumpIf(compareStrings),
  Compare(builder, instruction) {
    const { destination, left, right, tags } = instruction.fields;
    const isInts = (tags & 5) === 5;
    const isNumbers =
      [left, right].some((operand) => isFloat(builder, builder.read(operand))) || (tags & 3 && tags & 12);
    if (!isInts && !isNumbers) return false;
    builder.complete(
      destination,
      builder.boolean((isInts ? compareInts : compareFloats)(builder, instruction)),
      true,
      left,
      right,
    );
  },
  JumpIfContains: (builder, instruction, walker) =>
    branch(walker, instruction, contains(builder, instruction), instruction.fields.item, instruction.fields.container),
};
