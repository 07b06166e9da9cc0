import fc from "fast-check";
import type { Properties } from "./check.ts";
import { between, float, history, integer, joined, listOf, oneOf, py, small, type Source, text } from "./values.ts";

/** Their hashes are the same everywhere, and so is their order in a set. Many collide or are equal. */
const number = fc.oneof(
  small,
  py`${small} * ${oneOf("8 32 1024 (2**61-1) 1.0 0.5")}`,
  oneOf("True False"),
  py`(${small}, ${small})`,
  py`Key(${small})`,
);
const key = fc.oneof(number, oneOf("'a' 'b' 'é' b'c' ..."), py`str(${small})`);
const many = py`range(${small}, ${between(0, 300)}, ${oneOf("1 3 8")})`;
const pairs = fc.oneof(py`{${joined(py`${key}: ${small}`, 6, ", ")}}`, py`dict.fromkeys(${many})`);
const change = fc.oneof(
  py`x[${key}] = ${small}`,
  py`del x[${key}]`,
  py`x.${oneOf("get pop setdefault __contains__")}(${key})`,
  py`x.update(${pairs})`,
  py`x = ${oneOf("x|y y|x x.copy() type(x)(x) type(x)(reversed(x.items()))")}`,
  py`y = ${pairs}`,
  py`[x.pop(k, 0) for k in ${many}]`,
  py`len(x.${oneOf("keys items")}() ${oneOf("& | - ^")} y.${oneOf("keys items")}())`,
  oneOf(`x.popitem() x==y x.keys()<=y.keys() [*reversed(x.values())] x.clear() y=dict(x) i=iter(x.items()) next(i)
    next(i)`),
);
const name = fc.oneof(oneOf("'a' 'b' 'c'"), py`"n${between(0, 80)}"`);

export const DICTS: Properties = {
  // What an iterator gives after a change that leaves the size as it was is not defined.
  plain: history(
    pairs,
    change.filter((step) => !/\bi\b/.test(step)),
    30,
  ),
  iterated: history(pairs, fc.oneof(py`x[${key}] = 0`, oneOf("i=iter(x.items()) i=reversed(x) next(i) next(i)")), 12),
  ordered: history(
    py`collections.OrderedDict(${pairs})`,
    fc
      .oneof(change, py`x.move_to_end(${small}, ${between(0, 1)})`, oneOf("x.popitem(False)"))
      .filter((step) => !/\bi\b/.test(step)),
    30,
  ),
  attributes: history(
    fc.constant("Bag()"),
    fc.oneof(
      py`setattr(x, ${name}, ${small})`,
      py`${oneOf("getattr delattr")}(x, ${name})`,
      py`vars(x)[${key}] = ${small}`,
      py`vars(x).pop(${name})`,
      py`[setattr(x, f"n{k}", k) for k in range(${between(0, 80)})]`,
      oneOf("x=type(x)() x=copy.copy(x) x.__dict__=dict(vars(x)) vars(x).clear() vars(x).popitem()"),
    ),
    20,
  ),
};

const members = fc.oneof(listOf(number, 9), many);
const other = fc.oneof(py`${oneOf("set frozenset list dict.fromkeys")}(${members})`, oneOf("x y"));

export const SETS: Properties = {
  changes: history(
    py`set(${members})`,
    fc.oneof(
      py`x.${oneOf("add add discard remove __contains__")}(${number})`,
      py`x.${oneOf(`update difference_update intersection_update symmetric_difference_update union difference intersection
        symmetric_difference issubset issuperset isdisjoint`)}(${other})`,
      py`x ${oneOf("|= &= -= ^= | & - ^ <= < ==")} ${other}`,
      py`y = set(${members})`,
      oneOf("x.pop() x.pop() x=x.copy() x=set(x) x={*x} x.clear() hash(frozenset(x))"),
    ),
    16,
  ),
};

const sortable = [
  integer,
  float.filter((each) => !/nan/i.test(each)),
  text,
  small,
  py`${text}.encode("utf-8", "ignore")`,
];
const tuples = sortable.map((item) => py`(${small}, ${item})[:${between(1, 2)}]`);
const mixed = fc.oneof(sortable[0], sortable[1], oneOf("True False 0.0 -0.0 1.0"));
const pool = (most: number): Source => fc.oneof(...[...sortable, ...tuples, mixed].map((item) => listOf(item, most)));
const items = py`arranged(${pool(30)}, ${fc.oneof(between(0, 80), between(0, 3000))}, ${fc.nat(999)})`;
const reverse = oneOf("False True");

export const SORTING: Properties = {
  values: py`sorted(${items}, reverse=${reverse})`,
  stability: py`(lambda x: sorted(range(len(x)), key=x.__getitem__, reverse=${reverse}))(${items})`,
  objects: py`sorted(map(Key, arranged(${listOf(small, 30)}, ${between(0, 600)}, ${fc.nat(999)})), reverse=${reverse})`,
  heaps: py`heapq.${oneOf("nsmallest nlargest")}(${small}, ${items})`,
  extremes: py`${oneOf("min max")}(${items})`,
};
