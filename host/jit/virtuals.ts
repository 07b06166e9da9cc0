// Objects that are not allocated until they escape, which many never do.
//
// The fields of one are registers, so they are borrowed, merged and described to the core as any others are.
import { LAYOUT } from "../generated/layout.ts";
import type { Builder } from "./builder.ts";
import { Kind, Life, type Node, Shape, Type } from "./graph.ts";
import { LENGTH } from "./heap.ts";
import { isNumber } from "./machine.ts";
import { Load, Special, Word } from "./operations.ts";
import { type Held, owned } from "./registers.ts";
import { Flag, type Place } from "./state.ts";

const { form: FORM, types: TYPES, constant: CONSTANT, helper: HELPER } = LAYOUT;

export interface Field {
  readonly offset: number;
  /** One of LAYOUT.form. Whatever that is, the register holds a long. */
  readonly form: number;
  /** It may change as a loop goes round. */
  readonly advances?: boolean;
}

export interface Blueprint {
  readonly type: number;
  /** The size and the contents of the allocation. For a function: its code and its globals. */
  readonly first: number;
  readonly second: number;
  readonly fields: readonly Field[];
}

const blueprints = new WeakMap<Node, Blueprint>();

export const blueprintOf = (object: Node): Blueprint => blueprints.get(object)!;
export const valueField = (offset: number): Field => ({ offset, form: FORM.value });

export function blueprint(type: number, size: number, fields: Field[], isContainer = true): Blueprint {
  return { type, first: size, second: isContainer ? CONSTANT.container : CONSTANT.leaf, fields };
}

/** The contents of a field that is no reference. */
export function raw(builder: Builder, value: Node | number): Held {
  if (typeof value === "number" || isNumber(value))
    return owned(builder.rawConstant(typeof value === "number" ? value : value.number));
  value.kind ||= Kind.Uncounted;
  return owned(value);
}

/** The caller has to put it in a register. */
export function makeVirtual(builder: Builder, plan: Blueprint, contents: Held[]): Node {
  const object = builder.make(Special.virtual);
  object.kind = plan.type;
  object.number = builder.reserve(contents);
  object.inputs = contents.map(({ value }) => value);
  blueprints.set(object, plan);
  return object;
}

export function makeTuple(builder: Builder, items: Held[], type: number = TYPES.tuple): Node {
  const fields = [
    { offset: LENGTH, form: FORM.word },
    ...items.map((_, index) => valueField(LAYOUT.tuple.items + index * 8)),
  ];
  return makeVirtual(builder, blueprint(type, LAYOUT.tuple.items + items.length * 8, fields), [
    raw(builder, items.length),
    ...items,
  ]);
}

/** The register of one of a virtual object's fields. The code cannot go on if there is no such field. */
export function fieldIndex(builder: Builder, object: Node, offset: number): number {
  const position = blueprintOf(object).fields.findIndex((each) => each.offset === offset);
  return position < 0 ? builder.fail() : object.number + position;
}

/** A field of 64 bits of any object whose type has been checked. */
export function longField(builder: Builder, object: Node, offset: number, place: Place): Node {
  if (object.shape === Shape.Virtual) return builder.state.values[fieldIndex(builder, object, offset)];
  return builder.load(Load.long, builder.address(object), offset, place);
}

/** The same for one of 32 bits. */
export function wordField(builder: Builder, object: Node, offset: number, place: Place): Node {
  if (object.shape !== Shape.Virtual) return builder.load(Load.word, builder.address(object), offset, place);
  return builder.address(builder.tagged(longField(builder, object, offset, place)));
}

/** The same for a field that holds an object's address, as a value. */
export function pointerField(builder: Builder, object: Node, offset: number, place: Place, kind: number): Node {
  if (object.shape === Shape.Virtual) return longField(builder, object, offset, place);
  return builder.learn(builder.pure(Word.widen, wordField(builder, object, offset, place)), kind);
}

/** Changes a field that is no reference. */
export function setRawField(builder: Builder, object: Node, offset: number, place: Place, value: Node): void {
  if (object.shape !== Shape.Virtual) {
    return builder.store(
      value.type === Type.Word ? Load.word : Load.long,
      builder.address(object),
      offset,
      place,
      value,
    );
  }
  const index = fieldIndex(builder, object, offset);
  builder.set(
    index,
    raw(builder, value.type === Type.Word ? builder.pure(Word.widen, value) : value).value,
    Flag.Owned,
  );
  builder.flush(index);
}

/** Whether one value is another, or a virtual object that leads to it. */
export function leadsTo(builder: Builder, value: Node, target: Node): boolean {
  if (value === target || value.shape !== Shape.Virtual) return value === target;
  return value.inputs!.some((_, index) => leadsTo(builder, builder.state.values[value.number + index], target));
}

export function allocate(builder: Builder, size: number, contents: number): Node {
  const inputs = [builder.word(size), builder.word(contents)];
  // The debug build fills what it allocates.
  if (CONSTANT.isDebug || size > CONSTANT.maxSmallSize)
    return builder.call(HELPER.allocateSlowly, Type.Word, ...inputs);
  const node = builder.add(Special.allocate);
  node.number = builder.heap.ask(HELPER.currentPageAddress, size, contents);
  node.inputs = inputs;
  return node;
}

/** Allocates a virtual object, and puts it in each register that held it. Like a guard, this comes before effects. */
export function force(builder: Builder, object: Node): Node {
  const { values, flags } = builder.state;
  // A rule may have read it from a register before something else allocated it.
  if (!values.includes(object)) return object.substitute!;
  const { type, first, second, fields } = blueprintOf(object);
  if (type === TYPES.generator) throw new RangeError("a generator that was built in line escapes");
  for (let index = 0; index < fields.length; index++) builder.tagged(values[object.number + index]);
  const address =
    type === TYPES.function
      ? builder.call(HELPER.newBareFunction, Type.Word, builder.word(first), builder.word(second))
      : allocate(builder, first, second);
  builder.require(address);
  if (type !== TYPES.function) {
    builder.put(address, 0, builder.word(1));
    builder.put(address, LAYOUT.object.type, builder.word(type));
    builder.retain(builder.constant(type, Life.Stable));
  }
  fields.forEach(({ offset, form }, position) => {
    const index = object.number + position;
    builder.own(index);
    const value = builder.tagged(values[index]);
    if (form === FORM.following) builder.put(address, offset, builder.pure(Word.add, address, offset + 4));
    else builder.put(address, offset, form === FORM.value || form === FORM.long ? value : builder.address(value));
  });
  builder.vacate(object.number, object.number + fields.length);
  const value = builder.pure(Word.widen, address);
  value.kind = type;
  for (
    let index = values.indexOf(object), flag = Flag.Owned;
    index >= 0;
    index = values.indexOf(object), flag = Flag.Borrowed
  ) {
    values[index] = value;
    flags[index] = flag;
  }
  return (object.substitute = value);
}
