// Calls of natives.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Life, type Node, Shape, Type } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { isNumber } from "../machine.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import { longField, makeTuple, wordField } from "../virtuals.ts";
import type { Walker } from "../walk.ts";
import { isNumeric } from "./arithmetic.ts";
import { inlineSlot, inlineUnary } from "./calls.ts";
import { checkLength } from "./conditions.ts";
import { itemAt } from "./containers.ts";
import { type Arguments, INTRINSICS, slotOf } from "./intrinsics.ts";
import { planCatch } from "./handlers.ts";
import { Long, Word } from "../operations.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER } = LAYOUT;
const ANY = 0;

/** What a native needs in order to be harmless, as `callHarmless` has it, and what it then does. */
interface Terms {
  /** The types of its arguments. */
  readonly takes: number[];
  readonly gives?: number;
  /** It may change a container, and release what was in it. */
  readonly changes?: boolean;
}

const each = (names: string, terms: Terms) =>
  Object.fromEntries(names.split(" ").map((name) => [`${name}/${terms.takes.length}`, terms]));

const HARMLESS: Partial<Record<string, Terms>> = {
  ...each("str.isalpha str.isalnum str.isdigit str.isspace str.islower str.isupper", { takes: [], gives: TYPES.bool }),
  ...each("str.startswith str.endswith", { takes: [TYPES.str], gives: TYPES.bool }),
  ...each("str.lower str.upper", { takes: [], gives: TYPES.str }),
  ...each("int.bit_length int.bit_count Random.random", { takes: [] }),
  ...each("deque.append deque.appendleft", { takes: [ANY], gives: TYPES.none, changes: true }),
  ...each("deque.pop deque.popleft", { takes: [], changes: true }),
  ...each("list.insert", { takes: [TYPES.int, ANY], gives: TYPES.none, changes: true }),
  ...each("bytearray.append", { takes: [TYPES.int], gives: TYPES.none, changes: true }),
  ...each("list.pop", { takes: [TYPES.int], changes: true }),
};

/** The definition of a native function or method that lives for ever, or 0. */
function definitionOf({ heap }: Builder, callee: number): number {
  const type = callee & 3 ? 0 : heap.typeOf(callee);
  if (type === TYPES.methodDescriptor) return heap.word(callee + LAYOUT.descriptor.definition);
  return type === TYPES.nativeFunction && heap.ask(HELPER.keepForEver, callee)
    ? heap.word(callee + LAYOUT.native.definition)
    : 0;
}

/** Such as "builtins.len", "list.append" or "range". It is empty for anything but a native or a built-in type. */
export function nativeName(builder: Builder, callee: number): string {
  const { heap } = builder;
  const text = (object: number, offset: number): string => heap.text(heap.word(object + offset));
  const definition = definitionOf(builder, callee);
  if (!definition)
    return !(callee & 3) && callee < ADDRESS.heap && heap.typeOf(callee) === TYPES.type
      ? text(callee, LAYOUT.type.name)
      : "";
  const isMethod = heap.typeOf(callee) === TYPES.methodDescriptor;
  const owner = isMethod
    ? text(heap.word(callee + LAYOUT.descriptor.owner), LAYOUT.type.name)
    : text(heap.word(definition + LAYOUT.definition.owner), 0);
  return `${owner}.${text(definition, LAYOUT.definition.name)}`;
}

/** `tuple.__new__`, for a named tuple. */
function packTuple(builder: Builder, { values: [type, items] }: Arguments): Held | undefined {
  const isBare =
    isNumber(type) && builder.findClass(type.number) && builder.heap.ask(HELPER.findTupleConstructor, type.number);
  if (!isBare || items.shape !== Shape.Virtual || items.kind !== TYPES.tuple) return undefined;
  const copied = items
    .inputs!.slice(1)
    .map((_, index) => borrowed(itemAt(builder, items, TYPES.tuple, builder.word(index))));
  return owned(makeTuple(builder, copied, type.number));
}

/** A method's `self`, and the type that the cache saw it have. */
type Receiver = [self: Node, observed: number];

/** Checks that a method's `self` suits it, and says whether it has just the method's type. */
function checkReceiver(builder: Builder, [self, observed]: Receiver, owner: number): boolean | undefined {
  const type = builder.likelyType(self, observed);
  if (!type || (isNumeric(type) && !builder.knownType(self))) return undefined;
  if (type !== owner && builder.heap.ask(HELPER.quickIsSubclass, type, BigInt(owner)) !== 1) return undefined;
  if (!isNumeric(type)) builder.asType(self, type);
  return type === owner;
}

function callEntry(
  builder: Builder,
  instruction: Instruction,
  callee: number,
  self: Node,
  values: Node[],
): Node | undefined {
  const { heap } = builder;
  const definition = definitionOf(builder, callee);
  const keywords = instruction.get("keywords");
  const isCached = instruction.form === "CallKnownFunction" && instruction.get("known") === callee;
  const entry = definition ? heap.word(definition + LAYOUT.definition.entry) : isCached ? instruction.get("entry") : 0;
  const readsAtOnce =
    definition &&
    !heap.byte(definition + LAYOUT.definition.takesRest) &&
    !heap.byte(definition + LAYOUT.definition.takesAnyKeywords);
  if (!readsAtOnce && (!entry || keywords || values.length > 2)) return undefined;
  const [receiver, ...items] = [self, ...values].map((value) => builder.tagged(value));
  const count = builder.word(items.length - heap.word(keywords + LENGTH));
  builder.prepareToCall();
  if (readsAtOnce)
    return builder.callNative(entry, receiver, builder.putAbove(0, items), count, builder.word(keywords));
  return builder.callOut(
    HELPER.callNativeEntry,
    builder.word(entry),
    receiver,
    items[0] ?? builder.nothing,
    items[1] ?? builder.nothing,
    count,
  );
}

function callHarmlessly(
  builder: Builder,
  callee: number,
  { takes, gives, changes }: Terms,
  given: Arguments,
): Held | undefined {
  if (builder.level || takes.some((type, index) => type && type !== given.types[index])) return undefined;
  const items = given.values.map((value, index) => {
    const type = takes[index];
    return builder.tagged(!type ? value : type === TYPES.int ? builder.asInt(value) : builder.asType(value, type));
  });
  const self = builder.tagged(given.self);
  if (changes) builder.secure(Life.Stable);
  const entry = builder.heap.word(definitionOf(builder, callee) + LAYOUT.definition.entry);
  const result = builder.callHarmless(
    entry,
    self,
    builder.putAbove(0, items),
    builder.word(items.length),
    builder.word(0),
  );
  if (changes) builder.forget(Place.Length, Place.Item + 1);
  // It may have been charged for its work.
  builder.state.mayInterrupt = true;
  return owned(gives ? builder.learn(result, gives) : result);
}

/** For `next` in a `try` that only drops StopIteration. */
function takeNextOrCatch(walker: Walker, instruction: Instruction): boolean {
  const { builder } = walker;
  const { sources, list } = instruction;
  const caught = !builder.level && planCatch(walker, TYPES.stopIteration, sources);
  if (!caught) return false;
  const iterator = builder.value(list[0]);
  builder.guard(slotOf(builder, iterator, LAYOUT.slot.next));
  builder.prepareToCall();
  const item = builder.callOut(HELPER.nextOrEnd, iterator);
  walker.choose([
    [builder.pure(Long.equal, item, ADDRESS.absent), caught],
    [undefined, () => builder.complete(instruction.get("destination"), item, Flag.Owned, ...sources)],
  ]);
  return true;
}

/** For a native method that has been bound, as by `append = items.append`. */
export function callBoundNative(walker: Walker, instruction: Instruction, callee: Node): boolean {
  const { builder } = walker;
  const method = instruction.get("receiver");
  if (instruction.form !== "CallNative" || !method || builder.level) return false;
  builder.asType(callee, TYPES.nativeFunction);
  const found = wordField(builder, callee, LAYOUT.native.definition, Place.Immutable);
  builder.guard(builder.pure(Word.equal, found, definitionOf(builder, method)));
  const self = longField(builder, callee, LAYOUT.native.self, Place.Immutable);
  return callNative(walker, instruction, method, [self, instruction.get("entry")]);
}

/** For a callee that is known to be at an address. Returns false, with no effect, if it is no native that suits. */
export function callNative(walker: Walker, instruction: Instruction, callee: number, receiver?: Receiver): boolean {
  const { builder } = walker;
  const { heap } = builder;
  const { list, sources } = instruction;
  const destination = instruction.get("destination");
  const name = nativeName(builder, callee);
  const packs = !name && list.length === 2 && !!heap.ask(HELPER.isTupleConstructor, BigInt(callee));
  if ((!name && !packs) || !!receiver !== (heap.typeOf(callee) === TYPES.methodDescriptor)) return false;
  const self = receiver
    ? receiver[0]
    : builder.long(heap.typeOf(callee) === TYPES.type ? callee : heap.word(callee + LAYOUT.native.self));
  const isExact = !receiver || checkReceiver(builder, receiver, heap.word(callee + LAYOUT.descriptor.owner));
  if (isExact === undefined) return false;
  const values = list.map((source) => builder.read(source));
  const observed = [instruction.get("firstType"), instruction.get("secondType")];
  const types = values.map((value, index) => builder.likelyType(value, observed[index] ?? 0));
  const intrinsic = packs ? packTuple : INTRINSICS[`${name}/${list.length}`];
  const isPlain = isExact && !instruction.get("keywords");
  const given = { self, sources: list, values, types, observed };
  const terms = !instruction.get("keywords") && HARMLESS[`${name}/${list.length}`];
  let held = isPlain ? intrinsic?.(builder, given) : undefined;
  if (terms) held ??= callHarmlessly(builder, callee, terms, given);
  const finish = (value: Node, flag = Flag.Owned): void => builder.complete(destination, value, flag, ...sources);
  if (held && builder.advice.checksFloatsEarly && held.value.type === Type.Float) builder.tagged(held.value);
  if (held) finish(held.value, held.flag);
  if (held) return true;
  const asksLength = isPlain && name === "builtins.len" && list.length === 1 && !builder.level;
  if (
    asksLength &&
    inlineSlot(walker, types[0], values, {
      slot: LAYOUT.slot.length,
      check: (value) => checkLength(builder, value),
      finish,
    })
  )
    return true;
  const asksSize = isPlain && name === "builtins.abs" && list.length === 1 && !builder.level;
  if (asksSize && inlineUnary(walker, instruction, types[0], values[0], LAYOUT.slot.absolute)) return true;
  if (isPlain && name === "builtins.next" && list.length === 1 && takeNextOrCatch(walker, instruction)) return true;
  const result = callEntry(builder, instruction, callee, self, values);
  if (result) finish(result);
  return !!result;
}
