// Calls of natives. A few that are trivial for the usual arguments have code of their own.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import { type Instruction, LENGTH } from "../heap.ts";
import type { Walker } from "../walk.ts";
import { asNumber, completeFloat, isFloat, tag } from "./arithmetic.ts";
import { appendItem, findPlainItem, listItemAddress, made } from "./containers.ts";

const { address: ADDRESS, types: TYPES } = LAYOUT;

interface Site {
  walker: Walker;
  instruction: Instruction;
  self: Node;
  values: Node[];
  /** Whether each argument was an int or a float when the call was specialised. */
  seen: ("int" | "float" | undefined)[];
  /** Ends the call. */
  finish: (result: Node, isOwned?: boolean) => void;
}

/** Returning false, before any effect, asks for an ordinary call. */
type Intrinsic = (builder: Builder, site: Site) => boolean | void;

const lengthValue = (builder: Builder, length: Node): Node => tag(builder, builder.pure("i64.extend_i32_u", length));

function extreme(comparison: "lt" | "gt"): Intrinsic {
  return (builder, { values: [first, second], seen, finish }) => {
    if (!second || !seen[0] || seen[0] !== seen[1]) return false;
    const [x, y] = [first, second].map((value) => (seen[0] === "int" ? builder.asInt(value) : builder.asFloat(value)));
    const isSecond = builder.pure(seen[0] === "int" ? `i64.${comparison}_s` : `f64.${comparison}`, y, x);
    finish(builder.select(isSecond, y, x, seen[0] === "int" ? "int" : undefined));
  };
}

const INTRINSICS: Record<string, Intrinsic> = {
  "builtins.len"(builder, { values: [subject], finish }) {
    const flags = builder.load("i32", builder.typeOf(builder.tagged(subject)), LAYOUT.type.flags, "flags");
    builder.guard(builder.pure("i32.and", flags, LAYOUT.constant.storesLength));
    finish(lengthValue(builder, builder.load("i32", builder.asObject(subject), LENGTH)));
  },
  "builtins.isinstance"(builder, { values, finish }) {
    const answer = builder.call("quickIsInstance", ...values.map((value) => builder.tagged(value)));
    builder.guard(builder.pure("i32.gt_s", answer, -1));
    finish(builder.boolean(answer));
  },
  "builtins.abs"(builder, { values: [value], seen, finish }) {
    if (seen[0] === "float") return finish(builder.pure("f64.abs", builder.asFloat(value)));
    if (!seen[0]) return false;
    const integer = builder.asInt(value);
    const result = builder.select(
      builder.pure("i64.lt_s", integer, 0n),
      builder.pure("i64.sub", 2n, integer),
      integer,
      "int",
    );
    builder.guard(builder.pure("i64.gt_s", result, 0n));
    finish(result);
  },
  "builtins.min": extreme("lt"),
  "builtins.max": extreme("gt"),
  "builtins.ord"(builder, { values: [value], finish }) {
    const text = builder.asType(value, TYPES.str);
    builder.guard(builder.pure("i32.eq", builder.load("i32", text, LENGTH), 1));
    builder.guard(builder.pure("i32.eqz", builder.load("u8", text, LAYOUT.str.shift)));
    finish(lengthValue(builder, builder.load("u8", text, LAYOUT.str.data)));
  },
  "math.sqrt"(builder, { values: [value], seen, finish }) {
    const number = asNumber(builder, value, seen[0] === "int");
    builder.guard(builder.pure("f64.ge", number, builder.float(0)));
    finish(builder.pure("f64.sqrt", number));
  },
  int(builder, { values: [value], seen, finish }) {
    if (seen.length !== 1 || !seen[0]) return false;
    if (seen[0] === "int" && !isFloat(builder, value)) return finish(builder.asInt(value));
    const number = builder.asFloat(value);
    builder.guard(builder.pure("f64.lt", builder.pure("f64.abs", number), builder.float(2 ** 62)));
    finish(tag(builder, builder.pure("i64.trunc_f64_s", number)));
  },
  float(builder, { values: [value], seen, finish }) {
    if (seen.length !== 1 || !seen[0]) return false;
    finish(asNumber(builder, value, true));
  },
  /** Only where a loop takes the range at once, so that just its iterator is made. */
  range(builder, { walker, instruction: { fields, index }, values, finish }) {
    const next = builder.activation.code.instructions[index + 1];
    const isLooped = next.family === "GetIterator" && next.fields.iterable === (fields.destination | 1);
    if (!isLooped || next.fields.destination !== fields.destination || !values.length || values.length > 3)
      return false;
    if (walker.isTarget(index + 1)) return false;
    const [start, stop, step = 3n] = [
      ...(values.length === 1 ? [1n] : []),
      ...values.map((value) => builder.asInt(value)),
    ];
    finish(made(builder, builder.call("makeRangeIterator", start, stop, step), TYPES.rangeIterator));
    walker.skipTo = index + 2;
  },
  "list.append"(builder, { instruction, self, finish }) {
    appendItem(builder, builder.asType(self, TYPES.list), instruction.list[0]);
    finish(builder.constant(ADDRESS.none));
  },
  "list.pop"(builder, { self, values, finish }) {
    if (values.length) return false;
    const list = builder.asType(self, TYPES.list);
    const length = builder.load("i32", list, LENGTH);
    // Below a quarter full, the real method gives memory back.
    const capacity = builder.reload("i32", list, LAYOUT.list.capacity);
    builder.guard(
      builder.pure(
        "i32.gt_s",
        builder.select(length, builder.pure("i32.add", builder.pure("i32.shl", length, 2), 256), 0),
        capacity,
      ),
    );
    builder.guard(length);
    const last = builder.pure("i32.sub", length, 1);
    builder.store(list, LENGTH, last);
    finish(builder.reload("i64", listItemAddress(builder, list, last)));
  },
  "dict.get"(builder, { self, values, finish }) {
    if (!values.length) return false;
    const [key, fallback = builder.constant(ADDRESS.none)] = values.map((value) => builder.tagged(value));
    const value = findPlainItem(builder, self, key);
    finish(builder.select(builder.pure("i64.eq", value, BigInt(ADDRESS.absent)), fallback, value), false);
  },
};

/** The callee of a call that is specialised to one native, which lives for ever. */
function knownCallee({ heap }: Builder, { form, fields }: Instruction): number | undefined {
  const original = {
    CallLength: ADDRESS.length,
    CallIsInstance: ADDRESS.isInstance,
    CallListAppend: ADDRESS.listAppend,
  }[form];
  return original ? heap.word(original) : form.startsWith("CallKnown") ? fields.known : undefined;
}

function nameOf({ heap }: Builder, callee: number): string {
  const field = (object: number, offset: number): string => heap.text(heap.word(object + offset));
  if (heap.typeOf(callee) === TYPES.type) return field(callee, LAYOUT.type.name);
  if (heap.typeOf(callee) !== TYPES.nativeFunction) {
    return `${field(heap.word(callee + LAYOUT.descriptor.owner), LAYOUT.type.name)}.${field(callee, LAYOUT.descriptor.name)}`;
  }
  const definition = heap.word(callee + LAYOUT.native.definition);
  return `${field(heap.word(definition + LAYOUT.definition.owner), 0)}.${field(definition, LAYOUT.definition.name)}`;
}

const ARITIES: Record<string, number> = {
  "builtins.len": 1,
  "builtins.isinstance": 2,
  "builtins.abs": 1,
  "builtins.ord": 1,
  "math.sqrt": 1,
  "list.append": 1,
};

export function intrinsicFor(builder: Builder, instruction: Instruction): Intrinsic | undefined {
  const callee = knownCallee(builder, instruction);
  const name = callee ? nameOf(builder, callee) : "";
  const count = instruction.list.length;
  return Object.hasOwn(INTRINSICS, name) && (ARITIES[name] ?? count) === count ? INTRINSICS[name] : undefined;
}

export function callNative(walker: Walker, instruction: Instruction, hasSelf: boolean): boolean {
  const { builder } = walker;
  const { fields, list, form } = instruction;
  const callee = knownCallee(builder, instruction);
  if (!callee || hasSelf !== (form === "CallKnownMethod" || form === "CallListAppend")) return false;
  const actual = builder.tagged(builder.read(fields.callee));
  builder.guard(builder.pure("i64.eq", actual, BigInt(callee)));
  const sources = [fields.callee, fields.self, ...list];
  const site: Site = {
    walker,
    instruction,
    self: builder.tagged(builder.read(fields.self)),
    values: list.map((source) => builder.read(source)),
    seen: list.map((_, index) => ([undefined, "int", "float", "int"] as const)[(fields.tags >> (index * 2)) & 3]),
    finish: (result, isOwned = true) =>
      result.type === "f64"
        ? completeFloat(builder, fields.destination, result, ...sources)
        : builder.complete(fields.destination, result, isOwned, ...sources),
  };
  const intrinsic = intrinsicFor(builder, instruction);
  if (intrinsic && intrinsic(builder, site) !== false) return true;
  if (!form.startsWith("CallKnown")) return false;
  if (hasSelf) builder.asType(site.self, fields.receiver);
  const values = site.values.map((value) => builder.tagged(value));
  builder.prepareToCall();
  values.forEach((value, index) =>
    builder.put(builder.frame, LAYOUT.frame.registers + (builder.outermost.registerCount + index) * 8, value),
  );
  const receiver = hasSelf ? site.self : BigInt(fields.receiver);
  site.finish(builder.afterCall(builder.call("callNativeEntry", builder.frame, fields.entry, receiver, list.length)));
  return true;
}
