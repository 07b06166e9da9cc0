// Attributes and methods, from the entries of assembly/eval/caches/attribute-cache.ts.
//
// An entry's type is assumed to stay as it is, so its methods are constants, and a guard only has to tell the object.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Kind, Life, type Node, Shape, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Load, Long, Word } from "../operations.ts";
import { borrowed, owned } from "../registers.ts";
import { attributePlace, Flag, Place, variablePlace } from "../state.ts";
import { blueprint, leadsTo, longField, makeVirtual, setRawField, valueField, wordField } from "../virtuals.ts";
import type { Walker } from "../walk.ts";
import { callFunction, CANDIDATES, specialMethod } from "./calls.ts";
import { partsOfComplex } from "./complex.ts";
import { buildGenerally, callSlot, type Rule, type Rules } from "./dispatch.ts";
import type { Argument } from "./functions.ts";
import { asAnyInt } from "./large-integers.ts";
import { definition, loadVariable, present, replaceAt, replaceField } from "./variables.ts";

const { access: ACCESS, types: TYPES, helper: HELPER, flag: FLAG, slot: SLOT } = LAYOUT;
const TABLE_SIZE = 16;
const ENTRY_SIZE = 32;
/** With more entries than these, a helper searches the table. */
const MAX_COMPARED = 8;
const MAX_WAYS = 3;
/** The size of an instance that has only a shape and values. */
const INSTANCE_SIZE = 16;

type Entry = Record<"type" | "guardOffset" | "guard" | "payload" | "detail" | "access", number>;

const ACCESS_BY_FORM: Partial<Record<string, number>> = {
  ...{ LoadAttributeSlot: ACCESS.slot, LoadAttributeModule: ACCESS.module, LoadAttributeClass: ACCESS.classValue },
  ...{ LoadAttributeProperty: ACCESS.property, LoadMethodCached: ACCESS.method, LoadMethodModule: ACCESS.module },
  ...{ StoreAttributeSlot: ACCESS.slot, StoreAttributeNew: ACCESS.newSlot },
};

/** The entries that still hold, and that the owner could match. For a class as the owner, `guard` is its address. */
function entriesOf(builder: Builder, instruction: Instruction, owner: Node): Entry[] {
  const { heap } = builder;
  const { form } = instruction;
  const known = builder.knownType(owner);
  const entries: Entry[] = [];
  const consider = (address: number, access: number): void => {
    const version = heap.word(address);
    if (!version || (known && heap.word(known + LAYOUT.type.version) !== version)) return;
    const type = builder.findClass(0, version);
    const guardOffset = heap.word(address + 4);
    const isOfClass = type && heap.hasFlag(type, FLAG.type) && guardOffset === LAYOUT.type.version;
    const guard = isOfClass ? builder.findClass(0, heap.word(address + 8)) : heap.word(address + 8);
    const entry = {
      type,
      guardOffset,
      guard,
      payload: heap.word(address + 12),
      detail: heap.word(address + 16),
      access,
    };
    if (
      type &&
      (guard || guardOffset === LAYOUT.list.length) &&
      (owner.shape !== Shape.Virtual || builder.truthOf(matches(builder, owner, entry)) !== Kind.False)
    )
      entries.push(entry);
  };
  if (ACCESS_BY_FORM[form]) consider(instruction.addressOf("version"), ACCESS_BY_FORM[form]);
  for (let index = 0; form.endsWith("Polymorphic") && index < TABLE_SIZE; index++) {
    const address = instruction.get("payload") + 8 + index * ENTRY_SIZE;
    consider(address, heap.word(address + LAYOUT.entry.access));
  }
  return entries;
}

/** The entry's second guard, for an owner that has its type. */
function hasLayout(builder: Builder, owner: Node, { type, guardOffset, guard }: Entry): Node {
  if (guardOffset === LAYOUT.object.type) return builder.word(1);
  if (builder.heap.hasFlag(type, FLAG.type) && guardOffset === LAYOUT.type.version)
    return builder.pure(Long.equal, owner, guard);
  const isFixed = type === TYPES.module || builder.heap.hasFlag(type, FLAG.tuple);
  if (type === TYPES.module && isNumber(owner))
    return builder.word(Number(builder.heap.word(owner.number + guardOffset) === guard));
  return builder.pure(
    Word.equal,
    wordField(builder, owner, guardOffset, isFixed && guardOffset <= 12 ? Place.Immutable : Place.Shape),
    guard,
  );
}

function matches(builder: Builder, owner: Node, entry: Entry): Node {
  return builder.both(builder.pure(Word.equal, builder.typeOf(owner), entry.type), hasLayout(builder, owner, entry));
}

/** Entries that one piece of code serves. */
type Group = Entry[];

/** What is done for these depends on the owner itself, and not only on where the attribute is. */
const PARTICULAR: number[] = [ACCESS.descriptor, ACCESS.classMethod, ACCESS.module];

/** With `mixesOffsets`, the slots of instances go together wherever they are. */
function groupsOf({ heap }: Builder, entries: Entry[], mixesOffsets = false): Group[] {
  const groups = new Map<unknown, Group>();
  for (const entry of entries) {
    const { access, payload, guardOffset, type } = entry;
    const isAlone = PARTICULAR.includes(access) || heap.hasFlag(type, FLAG.tuple | FLAG.type);
    const key = isAlone ? entry : mixesOffsets && access === ACCESS.slot ? "" : `${access} ${payload} ${guardOffset}`;
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  return [...groups.values()];
}

const hasOneType = (group: Group): boolean => group.every(({ type }) => type === group[0].type);

function matchesAny(builder: Builder, owner: Node, group: Group): Node {
  return group.map((entry) => matches(builder, owner, entry)).reduce((any, each) => builder.either(any, each));
}

function guardGroup(builder: Builder, owner: Node, group: Group): void {
  if (hasOneType(group)) builder.asType(owner, group[0].type);
  builder.guard(matchesAny(builder, owner, group));
}

/** What `outcome` has for the entry that matches, as one does. */
function selectBy(builder: Builder, owner: Node, [first, ...rest]: Group, outcome: (entry: Entry) => Node): Node {
  return rest.reduce(
    (chosen, entry) => builder.select(matches(builder, owner, entry), outcome(entry), chosen),
    outcome(first),
  );
}

/** Builds the instruction once for each group. At a cautious level, any other owner goes to the handler. */
function buildEach(
  walker: Walker,
  instruction: Instruction,
  owner: Node,
  groups: Group[],
  build: (first: Entry, group: Group) => boolean | void,
): void {
  const { builder } = walker;
  const generally = (): void => buildGenerally(builder, instruction, walker);
  const checked = (group: Group): void => {
    guardGroup(builder, owner, group);
    if (build(group[0], group) === false) generally();
  };
  if (groups.length === 1 && !builder.level) return checked(groups[0]);
  const ways = groups.map((group): [Node | undefined, () => void] => [
    matchesAny(builder, owner, group),
    () => {
      if (hasOneType(group)) builder.learn(owner, group[0].type);
      checked(group);
    },
  ]);
  walker.choose([...ways, [undefined, builder.level ? generally : () => builder.fail()]]);
}

/** Whether a slot can be empty although the shape is right, as one of `__slots__` can. */
function mayBeEmpty({ heap }: Builder, { type }: Entry): boolean {
  const hasOnlyShape =
    heap.word(type + LAYOUT.type.attributesOffset) && heap.word(type + LAYOUT.type.basicSize) === INSTANCE_SIZE;
  return !hasOnlyShape && !heap.hasFlag(type, FLAG.tuple);
}

function overflowValues(builder: Builder, owner: Node, { guardOffset }: Entry): Node {
  return wordField(builder, builder.tagged(owner), guardOffset + 4, Place.Shape);
}

function classValue(builder: Builder, { payload, access }: Entry): Node | undefined {
  const { heap } = builder;
  const value = heap.value(payload);
  const type = typeof value === "number" && value && !(value & 3) ? heap.typeOf(value) : TYPES.int;
  const isDescriptor = !!heap.slot(type, SLOT.descriptorGet);
  if (!value || (access === ACCESS.classValue && (isDescriptor || !builder.findClass(type)))) return undefined;
  // Only a plain value can be replaced without a change to its class, and only by another.
  const isPlain = heap.hasFlag(type, FLAG.immutable) && !isDescriptor;
  return isPlain && access === ACCESS.classValue
    ? builder.load(Load.long, payload, 0, variablePlace(payload))
    : definition(builder, value);
}

function moduleValue(
  builder: Builder,
  instruction: Instruction,
  owner: Node,
  { guard, payload, detail }: Entry,
): Node | undefined {
  if (isNumber(owner) && builder.assume(guard)) {
    const address = builder.heap.ask(HELPER.findVariable, guard, instruction.get("name"));
    return address > 1 ? loadVariable(builder, address) : undefined;
  }
  builder.guard(builder.pure(Word.equal, builder.load(Load.word, guard, LAYOUT.dict.version, Place.Type), detail));
  return builder.load(Load.long, payload, 0, variablePlace(payload));
}

/** The value that a matching entry stands for, borrowed, or undefined if it takes more than a load. */
function valueFor(builder: Builder, instruction: Instruction, owner: Node, entry: Entry): Node | undefined {
  const { access, payload } = entry;
  if (access === ACCESS.slot) {
    const value = longField(
      builder,
      owner,
      payload,
      builder.heap.hasFlag(entry.type, FLAG.tuple) ? Place.Immutable : attributePlace(payload),
    );
    return mayBeEmpty(builder, entry) ? present(builder, value) : value;
  }
  if (access === ACCESS.overflow)
    return builder.load(Load.long, overflowValues(builder, owner, entry), payload * 8, attributePlace(payload * 8));
  if (access === ACCESS.module) return moduleValue(builder, instruction, owner, entry);
  return access === ACCESS.classValue || access === ACCESS.unbound ? classValue(builder, entry) : undefined;
}

const LOADED: number[] = [
  ACCESS.slot,
  ACCESS.overflow,
  ACCESS.dictionary,
  ACCESS.classValue,
  ACCESS.unbound,
  ACCESS.module,
];

const isSearched = (groups: Group[]): boolean =>
  groups.length > MAX_WAYS ||
  groups.flat().length > MAX_COMPARED ||
  groups.some(([{ access }]) => access === ACCESS.dictionary);

function loadAnySlot(builder: Builder, owner: Node, group: Group): Node {
  const offset = selectBy(builder, owner, group, ({ payload }) => builder.word(payload));
  const value = isNumber(offset)
    ? longField(builder, owner, offset.number, attributePlace(offset.number))
    : builder.load(
        Load.long,
        builder.pure(Word.add, builder.address(builder.tagged(owner)), offset),
        0,
        Place.Volatile,
      );
  return group.some((entry) => mayBeEmpty(builder, entry)) ? present(builder, value) : value;
}

function searchTable(builder: Builder, instruction: Instruction): Node {
  const table = builder.word(instruction.get("payload"));
  return builder.callLeaf(
    HELPER.findAttribute,
    table,
    builder.value(instruction.get("owner")),
    builder.word(instruction.get("name")),
  );
}

/** Calls `__get__` or `__set__`. `given` are the arguments after the descriptor. */
function callDescriptor(walker: Walker, { payload }: Entry, slot: number, given: Argument[], destination = 0): boolean {
  const { builder } = walker;
  const descriptor = builder.constant(builder.heap.value(payload));
  const type = builder.knownType(descriptor);
  const callee = type && builder.heap.slot(type, SLOT.descriptorSet) ? specialMethod(builder, type, slot) : undefined;
  return !!callee && callFunction(walker, { callee, given: [descriptor, ...given], destination });
}

function callAccessor(walker: Walker, { payload }: Entry, given: number[], destination = 0): boolean {
  const accessor = walker.builder.heap.value(payload);
  return !!accessor && callFunction(walker, { callee: walker.builder.constant(accessor), given, destination });
}

const BOUND_METHOD = blueprint(TYPES.boundMethod, LAYOUT.method.self + 8, [
  valueField(LAYOUT.method.callable),
  valueField(LAYOUT.method.self),
]);

function loadBound(builder: Builder, instruction: Instruction, { payload }: Entry): void {
  const [destination, source] = [instruction.get("destination"), instruction.get("owner")];
  const method = definition(builder, builder.heap.value(payload));
  if (method.kind === TYPES.function) {
    const bound = makeVirtual(builder, BOUND_METHOD, [borrowed(method), builder.move(source)]);
    return builder.complete(destination, bound, Flag.Owned);
  }
  const bound = builder.callLeaf(HELPER.bindNativeMethod, method, builder.value(source));
  builder.complete(destination, builder.learn(bound, TYPES.nativeFunction), Flag.Owned, source);
}

const PARTS = ["real", "imag"];

const loadAttribute: Rule = (builder, instruction, walker) => {
  const [destination, source] = [instruction.get("destination"), instruction.get("owner")];
  const owner = builder.read(source);
  const entries = entriesOf(builder, instruction, owner);
  const finish = (value: Node | undefined): boolean | void =>
    !!value && builder.complete(destination, value, Flag.Borrowed, source);
  const part =
    builder.knownType(owner) === TYPES.complex ? PARTS.indexOf(builder.heap.text(instruction.get("name"))) : -1;
  if (part >= 0) return finish(partsOfComplex(builder, owner)[part]);
  if (!entries.length) return false;
  const groups = groupsOf(builder, entries, true);
  if (isSearched(groups))
    return entries.every(({ access }) => LOADED.includes(access)) && finish(searchTable(builder, instruction));
  buildEach(walker, instruction, owner, groups, (entry, group) => {
    if (entry.access === ACCESS.slot && group.length > 1) return finish(loadAnySlot(builder, owner, group));
    if (entry.access === ACCESS.getter) {
      return builder.complete(
        destination,
        callSlot(builder, entry.payload, SLOT.descriptorGet, owner),
        Flag.Owned,
        source,
      );
    }
    if (entry.access === ACCESS.method) return loadBound(builder, instruction, entry);
    if (entry.access === ACCESS.property) return callAccessor(walker, entry, [source], destination);
    if (entry.access === ACCESS.descriptor)
      return callDescriptor(walker, entry, SLOT.descriptorGet, [source, builder.constant(entry.type)], destination);
    return finish(valueFor(builder, instruction, owner, entry));
  });
};

/** Fills a pair. With `binds`, the owner becomes its `self`. */
function completePair(
  builder: Builder,
  instruction: Instruction,
  callable: Node | undefined,
  binds: boolean,
): boolean | void {
  if (!callable) return false;
  const [destination, source] = [instruction.get("destination"), instruction.get("owner")];
  const self = binds ? builder.move(source) : owned(builder.nothing);
  builder.complete(destination, callable, Flag.Borrowed, binds ? 0 : source);
  builder.assign(destination + 8, self);
}

const loadMethod: Rule = (builder, instruction, walker) => {
  const owner = builder.read(instruction.get("owner"));
  const isOfInt = instruction.get("guard") === TYPES.int;
  if (instruction.form === "LoadMethodNumber" && (isOfInt || !builder.level)) {
    if (!isOfInt) builder.asFloat(owner);
    else if (builder.level || builder.advice.expectsLargeInts) asAnyInt(builder, builder.tagged(owner));
    else builder.asInt(owner);
    return completePair(
      builder,
      instruction,
      definition(builder, builder.heap.value(instruction.get("payload"))),
      true,
    );
  }
  const entries = entriesOf(builder, instruction, owner);
  if (!entries.length) return false;
  const methodOf = ({ payload }: Entry): Node => definition(builder, builder.heap.value(payload));
  const binds = entries.every(({ access, payload }) => access === ACCESS.method && builder.heap.value(payload));
  const groups = groupsOf(builder, entries, true);
  if (binds && !builder.level && entries.length <= MAX_COMPARED) {
    guardGroup(builder, owner, entries);
    const callable = selectBy(builder, owner, entries, methodOf);
    if (!isNumber(callable)) {
      callable.life = Life.Stable;
      if (entries.every((entry) => methodOf(entry).kind === TYPES.function)) callable.kind = TYPES.function;
      CANDIDATES.set(
        callable,
        entries.map((entry) => [methodOf(entry), entry.type]),
      );
    }
    return completePair(builder, instruction, callable, true);
  }
  if (binds && (isSearched(groups) || builder.level) && instruction.form.endsWith("Polymorphic")) {
    const object = builder.asObject(builder.tagged(owner));
    return completePair(
      builder,
      instruction,
      builder.callLeaf(HELPER.findCachedMethod, builder.word(instruction.get("payload")), object),
      true,
    );
  }
  if (isSearched(groups)) {
    const isLoaded = entries.every(
      ({ access, payload }) => LOADED.includes(access) && (access !== ACCESS.dictionary || !payload),
    );
    return isLoaded && completePair(builder, instruction, searchTable(builder, instruction), false);
  }
  buildEach(walker, instruction, owner, groups, (entry, group) => {
    if (entry.access === ACCESS.slot && group.length > 1)
      return completePair(builder, instruction, loadAnySlot(builder, owner, group), false);
    if (entry.access === ACCESS.classMethod && builder.heap.value(entry.payload)) {
      completePair(builder, instruction, methodOf(entry), false);
      return builder.assign(instruction.get("destination") + 8, borrowed(builder.constant(entry.type)));
    }
    const isMethod = entry.access === ACCESS.method;
    if (isMethod && !builder.heap.value(entry.payload)) return false;
    return completePair(
      builder,
      instruction,
      isMethod ? methodOf(entry) : valueFor(builder, instruction, owner, entry),
      isMethod,
    );
  });
};

/** The method is looked up again for an owner of another class than the cache's, and mostly turns out the same. */
const loadSuperMethod: Rule = (builder, instruction) => {
  // The low bit of `method` marks a class as the owner.
  const isCached = instruction.form === "LoadSuperMethodCached" && !(instruction.get("method") & 1);
  const seen = isCached && builder.findClass(0, instruction.get("version"));
  if (!seen) return false;
  const [callee, start, name] = [instruction.get("callee"), instruction.get("start"), instruction.get("name")];
  const owner = builder.read(instruction.get("owner"));
  const startAddress = instruction.get("startAddress");
  const known = builder.knownType(owner);
  const method = builder.heap.ask(HELPER.findSuperMethod, known || seen, startAddress, name);
  if (!method || (builder.level && !known)) return false;
  builder.guard(builder.pure(Long.equal, builder.value(callee), TYPES.super));
  builder.guard(builder.pure(Long.equal, builder.value(start), startAddress));
  const callable = definition(builder, method);
  if (!known) {
    const type = builder.typeOf(owner);
    const operands = [type, builder.word(startAddress), builder.word(name)];
    const found = builder.callIf(
      builder.pure(Word.notEqual, type, seen),
      callable,
      HELPER.findSuperMethod,
      Type.Long,
      ...operands,
    );
    builder.guard(builder.pure(Long.equal, found, callable));
  }
  builder.consume(callee);
  builder.consume(start);
  completePair(builder, instruction, callable, true);
};

const loadSpecial: Rule = (builder, instruction) => {
  const owner = builder.read(instruction.get("owner"));
  const type = builder.level ? 0 : builder.likelyType(owner, instruction.get("ownerType"));
  const method =
    type > LAYOUT.address.heap ? builder.heap.ask(HELPER.findContextMethod, type, instruction.get("method")) : 0;
  if (!method || method & 3 || builder.heap.typeOf(method) !== TYPES.function) return false;
  builder.asType(owner, type);
  completePair(builder, instruction, builder.constant(method), true);
};

function addAttribute(
  builder: Builder,
  owner: Node,
  { payload, guardOffset }: Entry,
  shape: Node,
  source: number,
): void {
  if (owner.shape === Shape.Virtual && !leadsTo(builder, builder.read(source), owner)) {
    replaceField(builder, owner, payload, attributePlace(payload), source);
    return setRawField(builder, owner, guardOffset, Place.Shape, shape);
  }
  builder.value(source);
  const object = builder.tagged(owner);
  builder.store(Load.long, builder.address(object), payload, attributePlace(payload), builder.take(source));
  setRawField(builder, object, guardOffset, Place.Shape, shape);
}

const storeAttribute: Rule = (builder, instruction, walker) => {
  const [target, source] = [instruction.get("owner"), instruction.get("value")];
  const owner = builder.read(target);
  const entries = entriesOf(builder, instruction, owner);
  const store = (entry: Entry, group: Group): boolean | void => {
    const shape = (): Node => selectBy(builder, owner, group, ({ detail }) => builder.word(detail));
    const { access, payload } = entry;
    if (access === ACCESS.property) return callAccessor(walker, entry, [target, source]);
    if (access === ACCESS.descriptor) return callDescriptor(walker, entry, SLOT.descriptorSet, [target, source]);
    if (access === ACCESS.slot) replaceField(builder, owner, payload, attributePlace(payload), source);
    else if (access === ACCESS.newSlot) addAttribute(builder, owner, entry, shape(), source);
    else if (access === ACCESS.overflow && builder.value(source))
      replaceAt(builder, overflowValues(builder, owner, entry), payload * 8, attributePlace(payload * 8), source);
    else return false;
    builder.consume(target);
  };
  const groups = groupsOf(builder, entries);
  return !!groups.length && !isSearched(groups) && buildEach(walker, instruction, owner, groups, store);
};

export const ATTRIBUTES: Rules = {
  LoadAttribute: loadAttribute,
  LoadMethod: loadMethod,
  LoadSuperMethod: loadSuperMethod,
  LoadSpecial: loadSpecial,
  StoreAttribute: storeAttribute,
};
