// Attributes and methods, from the entries of assembly/eval/caches/attribute-cache.ts.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import type { Instruction } from "../heap.ts";
import { callKnownFunction } from "./calls.ts";
import type { Rule } from "./dispatch.ts";
import { loadFromDict, replaceField } from "./variables.ts";

const { constant: CONSTANT } = LAYOUT;
const TABLE_SIZE = 16;
const ENTRY_SIZE = 32;
/** With more entries than this, a helper searches the table. */
const MAX_COMPARED = 5;

type Entry = Record<"version" | "guardOffset" | "guard" | "payload" | "detail" | "access", number>;

function entriesOf({ heap }: Builder, table: number): Entry[] {
  const entries = Array.from({ length: TABLE_SIZE }, (_, index) => {
    const address = table + 8 + index * ENTRY_SIZE;
    const [version, guardOffset, guard, payload, detail] = [0, 4, 8, 12, 16].map((offset) =>
      heap.word(address + offset),
    );
    return { version, guardOffset, guard, payload, detail, access: heap.word(address + LAYOUT.entry.access) };
  });
  return entries.filter(({ version }) => version);
}

function guardEntry(builder: Builder, owner: Node, { version, guardOffset, guard }: Record<string, number>): Node {
  const object = builder.asObject(owner);
  builder.guardVersion(owner, version);
  // The version already tells the type.
  if (guardOffset !== LAYOUT.object.type)
    builder.guard(builder.pure("i32.eq", builder.load("i32", object, guardOffset), guard));
  return object;
}

/** The payload of the entry that matches. */
function choosePayload(builder: Builder, owner: Node, entries: Entry[]): Node {
  const object = builder.asObject(owner);
  const version = builder.load("i32", builder.typeOf(owner), LAYOUT.type.version);
  const isShared = entries.every(({ payload }) => payload === entries[0].payload);
  let payload = builder.input(0);
  for (const entry of entries) {
    const hasShape = builder.pure("i32.eq", builder.load("i32", object, entry.guardOffset), entry.guard);
    const matches = builder.pure("i32.and", builder.pure("i32.eq", version, entry.version), hasShape);
    payload = isShared ? builder.pure("i32.or", payload, matches) : builder.select(matches, entry.payload, payload);
  }
  builder.guard(payload);
  return isShared ? builder.input(entries[0].payload) : payload;
}

/** Whether comparing in line will do: for a few entries, unless more have turned up since that was last tried. */
function areComparable(builder: Builder, entries: Entry[], access: number, most = MAX_COMPARED): boolean {
  if (!entries.length || entries.length > most || builder.advice.unreliable.has(builder.instruction.address))
    return false;
  return entries.every((entry) => entry.access === access && entry.guardOffset <= 8);
}

function present(builder: Builder, value: Node): Node {
  builder.guard(builder.pure("i64.ne", value, 0n));
  return value;
}

function loadSlot(builder: Builder, object: Node, offset: Node): Node {
  if (offset.constant !== undefined) return builder.load("i64", object, Number(offset.constant));
  return builder.reload("i64", builder.pure("i32.add", object, offset));
}

function moduleValue(builder: Builder, owner: Node, fields: Record<string, number>): Node {
  guardEntry(builder, owner, fields);
  builder.guard(builder.pure("i32.eq", builder.load("i32", fields.guard, LAYOUT.dict.version), fields.detail));
  return loadFromDict(builder, fields.payload);
}

const ownerOf = (builder: Builder, { fields }: Instruction): Node => builder.tagged(builder.read(fields.owner));

const loadAttribute =
  (find: (builder: Builder, owner: Node, fields: Record<string, number>) => Node | undefined): Rule =>
  (builder, instruction) => {
    const value = find(builder, ownerOf(builder, instruction), instruction.fields);
    if (!value) return false;
    builder.complete(instruction.fields.destination, value, false, instruction.fields.owner);
  };

/** Fills a pair. With `binds`, the owner becomes its `self`. */
function completePair(builder: Builder, { fields }: Instruction, callable: Node, binds: boolean): void {
  const self = binds ? builder.move(fields.owner) : { value: builder.constant(0), isOwned: true, isStored: false };
  builder.complete(fields.destination, callable, false, binds ? 0 : fields.owner);
  builder.assign(builder.indexOf(fields.destination + 8), self);
}

function storeInNewSlot(builder: Builder, object: Node, entry: Record<string, number>, source: number): void {
  builder.tagged(builder.read(source));
  builder.store(object, entry.payload, builder.take(source));
  builder.store(object, entry.guardOffset, entry.detail);
}

export const ATTRIBUTES: Record<string, Rule> = {
  LoadAttributeSlot: loadAttribute((builder, owner, fields) =>
    present(builder, builder.load("i64", guardEntry(builder, owner, fields), fields.payload)),
  ),
  LoadAttributeModule: loadAttribute(moduleValue),
  LoadAttributeClass: loadAttribute((builder, owner, fields) => {
    guardEntry(builder, owner, fields);
    const value = loadFromDict(builder, fields.payload);
    const object = builder.select(builder.hasTag(value, 0), builder.address(value), LAYOUT.address.none);
    const type = builder.load("i32", object, LAYOUT.object.type);
    builder.guard(
      builder.pure("i32.eqz", builder.load("i32", type, LAYOUT.type.slots + CONSTANT.descriptorGetSlot * 4)),
    );
    return value;
  }),
  LoadAttributeProperty(builder, instruction, walker) {
    const { fields } = instruction;
    guardEntry(builder, ownerOf(builder, instruction), fields);
    return callKnownFunction(walker, { callee: loadFromDict(builder, fields.payload), sources: [fields.owner] });
  },
  LoadAttributePolymorphic: loadAttribute((builder, owner, fields) => {
    const entries = entriesOf(builder, fields.payload);
    if (areComparable(builder, entries, CONSTANT.slotAccess)) {
      return present(builder, loadSlot(builder, builder.asObject(owner), choosePayload(builder, owner, entries)));
    }
    if (entries.some(({ access }) => access === CONSTANT.propertyAccess || access === CONSTANT.getterAccess)) return;
    return present(builder, builder.call("findAttribute", fields.payload, owner, fields.name));
  }),
  LoadMethodCached(builder, instruction) {
    guardEntry(builder, ownerOf(builder, instruction), instruction.fields);
    completePair(builder, instruction, present(builder, loadFromDict(builder, instruction.fields.payload)), true);
  },
  LoadMethodModule(builder, instruction) {
    completePair(builder, instruction, moduleValue(builder, ownerOf(builder, instruction), instruction.fields), false);
  },
  LoadMethodPolymorphic(builder, instruction) {
    const owner = ownerOf(builder, instruction);
    const { payload: table, name } = instruction.fields;
    const entries = entriesOf(builder, table);
    const binds = entries.every(({ access }) => access === CONSTANT.methodAccess);
    let callable: Node;
    if (areComparable(builder, entries, CONSTANT.methodAccess)) {
      const address = choosePayload(builder, owner, entries);
      callable =
        address.constant === undefined ? builder.reload("i64", address) : loadFromDict(builder, entries[0].payload);
    } else if (binds) {
      builder.asObject(owner);
      callable = builder.call("findCachedMethod", table, owner);
    } else {
      const loads: number[] = [CONSTANT.slotAccess, CONSTANT.unboundAccess, CONSTANT.classValueAccess];
      if (!entries.every(({ access }) => loads.includes(access))) return false;
      callable = builder.call("findAttribute", table, owner, name);
    }
    completePair(builder, instruction, present(builder, callable), binds);
  },
  LoadSuperMethodCached(builder, instruction) {
    const { callee, start, startAddress, version, method } = instruction.fields;
    // The low bit marks a class method.
    if (method & 1) return false;
    builder.guard(builder.pure("i64.eq", builder.tagged(builder.read(callee)), BigInt(LAYOUT.types.super)));
    builder.guard(builder.pure("i64.eq", builder.tagged(builder.read(start)), BigInt(startAddress)));
    builder.guardVersion(builder.read(instruction.fields.owner), version);
    builder.consume(callee, start);
    completePair(builder, instruction, builder.cached(method), true);
  },
  StoreAttributeSlot(builder, instruction) {
    const { fields } = instruction;
    replaceField(
      builder,
      guardEntry(builder, ownerOf(builder, instruction), fields),
      fields.payload,
      undefined,
      fields.value,
    );
    builder.consume(fields.owner);
  },
  StoreAttributeNew(builder, instruction) {
    const { fields } = instruction;
    storeInNewSlot(builder, guardEntry(builder, ownerOf(builder, instruction), fields), fields, fields.value);
    builder.consume(fields.owner);
  },
  StoreAttributePolymorphic(builder, instruction) {
    const { fields } = instruction;
    const owner = ownerOf(builder, instruction);
    const entries = entriesOf(builder, fields.payload);
    const fitsAll = (access: number): boolean =>
      areComparable(builder, entries, access, 6) && entries.every(({ payload }) => payload === entries[0].payload);
    if (fitsAll(CONSTANT.slotAccess)) {
      choosePayload(builder, owner, entries);
      replaceField(builder, builder.asObject(owner), entries[0].payload, undefined, fields.value);
    } else if (fitsAll(CONSTANT.newSlotAccess)) {
      const shape = choosePayload(
        builder,
        owner,
        entries.map((entry) => ({ ...entry, payload: entry.detail })),
      );
      storeInNewSlot(builder, builder.asObject(owner), entries[0], fields.value);
      builder.store(builder.asObject(owner), entries[0].guardOffset, shape);
    } else {
      return false;
    }
    builder.consume(fields.owner);
  },
};
