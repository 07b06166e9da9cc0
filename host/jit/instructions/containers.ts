// Subscripts, and building and taking apart tuples and lists.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { untag } from "./arithmetic.ts";
import type { Rule } from "./dispatch.ts";
import { replaceField } from "./variables.ts";

const { address: ADDRESS, types: TYPES } = LAYOUT;
const CHARACTER_SHIFT = 5;
/** Any two items of lists may be the same one. */
const ITEM = "item";

/** The position that a key stands for, which may count from the end. */
function positionIn(builder: Builder, sequence: Node, key: Node): Node {
  const index = untag(builder, builder.asInt(key));
  const length = builder.pure("i64.extend_i32_u", builder.load("i32", sequence, LENGTH));
  const fromEnd = builder.pure("i64.and", length, builder.pure("i64.shr_s", index, 63n));
  const position =
    index.constant !== undefined && index.constant >= 0 ? index : builder.pure("i64.add", index, fromEnd);
  builder.guard(builder.pure("i64.lt_u", position, length));
  return builder.address(position);
}

export function listItemAddress(builder: Builder, list: Node, position: Node): Node {
  return builder.pure(
    "i32.add",
    builder.load("i32", list, LAYOUT.list.items, "items"),
    builder.pure("i32.shl", position, 3),
  );
}

/** The static string for one byte of a narrow string. */
export function characterValue(builder: Builder, text: Node, position: Node): Node {
  const character = builder.reload("u8", builder.pure("i32.add", text, position), LAYOUT.str.data);
  const address = builder.pure("i32.add", builder.pure("i32.shl", character, CHARACTER_SHIFT), ADDRESS.characters);
  const value = builder.typed(builder.pure("i64.extend_i32_u", address), TYPES.str);
  builder.immortal.add(value);
  return value;
}

/** A dict's value, borrowed, or ABSENT. */
export function findPlainItem(builder: Builder, dict: Node, key: Node, maybeSubclass = false): Node {
  if (!maybeSubclass) builder.asType(dict, TYPES.dict);
  const value = builder.call("getPlainItem", dict, key);
  builder.guard(builder.pure("i64.ne", value, 0n));
  return value;
}

/** A helper's new object. */
export function made(builder: Builder, object: Node, type: number): Node {
  builder.guard(builder.pure("i64.ne", object, 0n));
  return builder.typed(object, type);
}

export function appendItem(builder: Builder, list: Node, source: number): void {
  builder.tagged(builder.read(source));
  const length = builder.load("i32", list, LENGTH);
  const hasRoom = (): Node => builder.pure("i32.lt_s", length, builder.reload("i32", list, LAYOUT.list.capacity));
  builder.callIf(builder.pure("i32.eqz", hasRoom()), "tryGrowList", list);
  builder.forgetPlace("items");
  builder.guard(hasRoom());
  builder.store(listItemAddress(builder, list, length), 0, builder.take(source), ITEM);
  builder.store(list, LENGTH, builder.pure("i32.add", length, 1));
}

const loadItem =
  (find: (builder: Builder, container: Node, key: Node) => Node): Rule =>
  (builder, { fields }) => {
    const [container, key] = [fields.container, fields.key].map((operand) => builder.tagged(builder.read(operand)));
    builder.complete(fields.destination, find(builder, container, key), false, fields.container, fields.key);
  };

function build(helper: "makeTuple" | "makeList", type: number): Rule {
  return (builder, { fields, list }) => {
    if (type === TYPES.tuple && !list.length) return false;
    for (const source of list) builder.tagged(builder.read(source));
    const object = made(builder, builder.call(helper, list.length), type);
    const items =
      type === TYPES.list ? builder.reload("i32", builder.address(object), LAYOUT.list.items) : builder.address(object);
    list.forEach((source, index) =>
      builder.put(items, (type === TYPES.list ? 0 : LAYOUT.list.tupleItems) + index * 8, builder.take(source)),
    );
    builder.complete(fields.destination, object, true);
  };
}

export const CONTAINERS: Record<string, Rule> = {
  LoadItemList: loadItem((builder, container, key) => {
    const list = builder.asType(container, TYPES.list);
    return builder.load("i64", listItemAddress(builder, list, positionIn(builder, list, key)), 0, ITEM);
  }),
  LoadItemTuple: loadItem((builder, container, key) => {
    const tuple = builder.asType(container, TYPES.tuple);
    const offset = builder.pure("i32.shl", positionIn(builder, tuple, key), 3);
    return builder.load("i64", builder.pure("i32.add", tuple, offset), LAYOUT.list.tupleItems, "tuple");
  }),
  LoadItemString: loadItem((builder, container, key) => {
    const text = builder.asType(container, TYPES.str);
    builder.guard(builder.pure("i32.eqz", builder.load("u8", text, LAYOUT.str.shift)));
    return characterValue(builder, text, positionIn(builder, text, key));
  }),
  LoadItemDict: loadItem((builder, container, key) => {
    const value = findPlainItem(builder, container, key, true);
    builder.guard(builder.pure("i64.ne", value, BigInt(ADDRESS.absent)));
    return value;
  }),
  StoreItemList(builder, { fields }) {
    const list = builder.asType(builder.read(fields.container), TYPES.list);
    const item = listItemAddress(builder, list, positionIn(builder, list, builder.read(fields.key)));
    replaceField(builder, item, 0, ITEM, fields.value);
    builder.consume(fields.container, fields.key);
  },
  StoreItemDict(builder, { fields }) {
    const sources = [fields.container, fields.key, fields.value];
    const values = sources.map((operand) => builder.tagged(builder.read(operand)));
    builder.secureBorrowed();
    builder.guard(builder.pure("i64.ne", builder.call("setPlainItem", ...values), 0n));
    builder.forgetLoads();
    builder.state.mayInterrupt = true;
    builder.consume(...sources);
  },
  BuildTuple: build("makeTuple", TYPES.tuple),
  BuildList: build("makeList", TYPES.list),
  ListAppend(builder, { fields }) {
    appendItem(builder, builder.asType(builder.read(fields.list), TYPES.list), fields.item);
    builder.consume(fields.list);
  },
  Unpack(builder, { fields, list }) {
    const value = builder.tagged(builder.read(fields.iterable));
    const type = builder.typeOf(value);
    const isTuple = builder.pure("i32.eq", type, TYPES.tuple);
    const sequence = builder.address(value);
    builder.guard(builder.pure("i32.or", isTuple, builder.pure("i32.eq", type, TYPES.list)));
    builder.guard(builder.pure("i32.eq", builder.load("i32", sequence, LENGTH), list.length));
    const inline = builder.pure("i32.add", sequence, LAYOUT.list.tupleItems);
    const items = builder.select(isTuple, inline, builder.reload("i32", sequence, LAYOUT.list.items));
    // The items wait in spare registers, since writing one destination can free the sequence.
    const { registers } = builder.state;
    for (let index = list.length - 1; index >= 0; index--) {
      registers.push({ value: builder.reload("i64", items, index * 8), isOwned: false, isStored: false });
    }
    builder.consume(fields.iterable);
    for (const destination of list) builder.assign(builder.indexOf(destination), registers.pop()!);
  },
  GetIterator(builder, { fields }) {
    if (fields.type !== TYPES.list) return false;
    const list = builder.tagged(builder.read(fields.iterable));
    builder.asType(list, TYPES.list);
    const iterator = made(builder, builder.call("makeListIterator", list), TYPES.listIterator);
    builder.complete(fields.destination, iterator, true, fields.iterable);
  },
};
