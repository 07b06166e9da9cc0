// Where paths part and meet: jumps, labels, and the headers of loops.
import { hoistingKey, variableKey } from "./advice.ts";
import { type Builder, UNBOUND_FLOAT_BITS } from "./builder.ts";
import type { Instruction } from "./code.ts";
import { describeState } from "./exits.ts";
import { Block, type Edge, Kind, Life, type LoopFacts, type Node, Shape, Type } from "./graph.ts";
import { Long, Special, Tag, Word } from "./operations.ts";
import { type Activation, Flag, Place, State } from "./state.ts";
import { blueprintOf, force } from "./virtuals.ts";

/** A jump whose target has not been built yet. */
export interface Arrival {
  readonly edge: Edge;
  readonly state: State;
}

/** Ends the path, or with a condition that is not known yet branches off it. */
export function depart(builder: Builder, condition?: Node): Arrival {
  const edge: Edge = { nodes: [], target: undefined, values: [] };
  const { state } = builder;
  builder.add(Special.jump, condition).edge = edge;
  builder.lastExit = undefined;
  builder.isReachable = !!condition;
  if (!condition) return { edge, state };
  const taken = (builder.state = state.branch());
  builder.learnTruth(condition, true);
  builder.state = state;
  state.block = new Block(state.block);
  builder.learnTruth(condition, false);
  return { edge, state: taken };
}

/** Builds something on a jump's edge, which cannot branch. */
export function onEdge<T>(builder: Builder, { edge, state }: Arrival, build: () => T): T {
  const { nodes, state: outer } = builder;
  builder.nodes = edge.nodes;
  builder.state = state;
  builder.lastExit = undefined;
  const result = build();
  builder.nodes = nodes;
  builder.state = outer;
  builder.lastExit = undefined;
  return result;
}

function newPhi(builder: Builder, labels: Node[], type: Type): Node {
  const phi = builder.make(Special.phi);
  phi.type = type;
  phi.inputs = labels;
  phi.number = labels[0].inputs!.push(phi) - 1;
  return phi;
}

function commonBlock(left: Block, right: Block): Block {
  let depth = Math.min(left.depth, right.depth);
  while (left.chain[depth] !== right.chain[depth]) depth--;
  return left.chain[depth];
}

/** The registers that do not hold the same on every arrival. */
function differences(arrivals: Arrival[]): number[] {
  const { values, flags } = arrivals[0].state;
  const indexes: number[] = [];
  for (let index = 0; index < values.length; index++) {
    for (let other = 1; other < arrivals.length; other++) {
      const { state } = arrivals[other];
      if (state.values[index] === values[index] && state.flags[index] === flags[index]) continue;
      indexes.push(index);
      break;
    }
  }
  return indexes;
}

/** Allocates each virtual object that is not in the same registers on every arrival. */
function agreeOnObjects(builder: Builder, arrivals: Arrival[]): void {
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const arrival of arrivals) {
      const { values } = arrival.state;
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        if (value.shape !== Shape.Virtual || arrivals.every(({ state }) => state.values[index] === value)) continue;
        onEdge(builder, arrival, () => force(builder, value));
        isSettled = false;
      }
    }
  }
}

export const unboundFloat = (builder: Builder): Node => builder.pure(Long.asFloat, builder.long(UNBOUND_FLOAT_BITS));

/** Has a register be an unboxed float on every arrival, or on none. */
function agreeOnForm(builder: Builder, arrivals: Arrival[], index: number): void {
  if (!arrivals.some(({ state }) => state.values[index].type === Type.Float)) return;
  const isFloat = ({ values }: State): boolean =>
    values[index].type === Type.Float ||
    values[index] === builder.nothing ||
    (values[index].shape === Shape.Constant && values[index].kind === Kind.Float);
  const unboxes = arrivals.every(({ state }) => isFloat(state));
  for (const arrival of arrivals) {
    const value = arrival.state.values[index];
    if ((value.type === Type.Float) === unboxes) continue;
    onEdge(builder, arrival, () => {
      const unboxed = (): Node => (value === builder.nothing ? unboundFloat(builder) : builder.asFloat(value));
      builder.set(index, unboxes ? unboxed() : builder.taggedVariable(value), Flag.Owned);
    });
  }
}

const isNumberKind = (kind: number): boolean => kind === Kind.Int || kind === Kind.Float || kind === Kind.Uncounted;

function mergeRegister(builder: Builder, arrivals: Arrival[], label: Node, merged: State, index: number): void {
  const first = arrivals[0].state.values[index];
  let [isSame, isOwned, isCounted, flags, kind, life] = [
    true,
    false,
    false,
    Flag.Stored | Flag.Implied,
    -1,
    Life.Immortal,
  ];
  let [low, high] = [Infinity, -Infinity];
  for (const { state } of arrivals) {
    builder.state = state;
    const value = state.values[index];
    isSame &&= value === first;
    flags &= state.flags[index];
    if (builder.isCounted(value)) {
      isCounted = true;
      isOwned ||= !!(state.flags[index] & Flag.Owned);
      life = Math.min(life, value.life);
    }
    if (value === builder.nothing && index - builder.activation.base < builder.activation.code.localCount) continue;
    const own = builder.kindOf(value) || (value.shape === Shape.Constant ? Kind.Uncounted : Kind.Unknown);
    if (kind < 0 || kind === own) kind = own;
    else
      kind =
        kind >= Kind.Object && own >= Kind.Object
          ? Kind.Object
          : isNumberKind(kind) && isNumberKind(own)
            ? Kind.Uncounted
            : Kind.Unknown;
    [low, high] = [Math.min(low, value.low), Math.max(high, value.high)];
  }
  for (const arrival of isOwned ? arrivals : []) onEdge(builder, arrival, () => builder.own(index));
  builder.state = merged;
  merged.flags[index] = isOwned ? (flags & Flag.Stored) | Flag.Owned : flags;
  if (isSame) return;
  const phi = (merged.values[index] = newPhi(builder, [label], first.type));
  phi.kind = Math.max(kind, Kind.Unknown);
  phi.life = isCounted ? life : Life.Immortal;
  [phi.low, phi.high] = [low, high];
  if (flags & Flag.Stored) phi.slot = index;
  for (const { edge, state } of arrivals) edge.values.push(state.values[index]);
}

/** Goes on from a label that the arrivals jump to. The builder's instruction must be the one that follows it. */
export function mergeAtLabel(builder: Builder, arrivals: Arrival[]): void {
  const [{ state: first, edge }] = arrivals;
  builder.isReachable = true;
  builder.lastExit = undefined;
  builder.state = first;
  const last = builder.nodes.at(-1);
  if (arrivals.length === 1 && last?.edge === edge && !last.a) return void builder.nodes.splice(-1, 1, ...edge.nodes);
  const label = builder.make(Special.label);
  label.inputs = [];
  if (arrivals.length > 1) {
    // Each guard comes first, while the registers of every edge still add up to one state.
    agreeOnObjects(builder, arrivals);
    const indexes = differences(arrivals);
    for (const index of indexes) agreeOnForm(builder, arrivals, index);
    let common = first.block;
    for (const { state } of arrivals) common = commonBlock(common, state.block);
    const merged = new State(first.values.slice(), first.flags.slice(), first.epochs.slice(), new Block(common));
    const epoch = builder.newEpoch();
    for (const { state } of arrivals) {
      merged.mayInterrupt ||= state.mayInterrupt;
      for (let place = 0; place < Place.Count; place++)
        if (state.epochs[place] !== merged.epochs[place]) merged.epochs[place] = epoch;
    }
    for (const index of indexes) mergeRegister(builder, arrivals, label, merged, index);
    builder.state = merged;
  }
  label.block = builder.state.block;
  for (const arrival of arrivals) arrival.edge.target = label;
  builder.nodes.push(label);
}

/** A register that a loop changes, and the Kind that it has at the start of each pass. */
export interface Carried {
  readonly index: number;
  readonly kind: number;
  /** The guess that this is its kind: see advice.ts. */
  readonly key: number;
}

export interface LoopHeader extends LoopFacts {
  readonly first: Instruction;
  readonly carried: Carried[];
  readonly state: State;
  readonly epoch: number;
}

/** Holds a local to its kind, from here on. A float is unboxed. */
export function narrow(builder: Builder, { index, kind, key }: Carried, mayBeUnbound: boolean): void {
  const value = builder.state.values[index];
  const known = value.type === Type.Float ? Kind.Float : builder.kindOf(value);
  if (kind === Kind.Float ? value.type === Type.Float : kind === Kind.Unknown || known === kind) return;
  if (kind === Kind.Uncounted && isNumberKind(known)) return;
  const outerKey = builder.key;
  builder.key = key;
  if (value === builder.nothing) {
    if (kind === Kind.Float) builder.set(index, unboundFloat(builder), Flag.Owned);
  } else if (kind !== Kind.Uncounted && (!mayBeUnbound || value.shape === Shape.Constant || value.type !== Type.Long)) {
    if (kind === Kind.Int) builder.asInt(value);
    else builder.set(index, builder.asFloat(value), Flag.Owned);
  } else {
    if (value.type !== Type.Long || (known !== Kind.Unknown && known !== Kind.Uncounted)) builder.fail();
    const isUnbound = builder.pure(Long.equal, value, 0);
    const fits =
      kind === Kind.Uncounted
        ? builder.not(builder.pure(Tag.isObject, value))
        : builder.pure(kind === Kind.Int ? Tag.isInt : Tag.isFloat, value);
    builder.guard(builder.pure(Word.or, fits, isUnbound));
    builder.learn(value, kind);
    if (kind === Kind.Float)
      builder.set(
        index,
        builder.select(isUnbound, unboundFloat(builder), builder.pure(Tag.toFloat, value)),
        Flag.Owned,
      );
  }
  builder.key = outerKey;
}

export function carriedLocal({ base, code, kinds }: Activation, local: number): Carried {
  return { index: base + local, kind: kinds[local], key: variableKey(code, local) };
}

/** The fields that stepping an iterator changes. */
export function advancingFields(builder: Builder, iterator: Node): Carried[] {
  if (iterator.shape !== Shape.Virtual) return [];
  return blueprintOf(iterator).fields.flatMap(({ advances }, position) => {
    const index = iterator.number + position;
    const value = builder.state.values[index];
    return advances
      ? [{ index, kind: value.kind === Kind.Int ? Kind.Int : Kind.Uncounted, key: 0 }]
      : advancingFields(builder, value);
  });
}

/** Gives each carried register the form that it has at the start of a pass: tagged or unboxed, owned and stored. */
function carry(builder: Builder, carried: Carried[]): void {
  const { values } = builder.state;
  for (const each of carried) {
    if (each.key) narrow(builder, each, true);
    if (each.kind === Kind.Float) continue;
    const value = builder.taggedVariable(values[each.index]);
    if (value !== values[each.index]) builder.set(each.index, value, Flag.Owned);
  }
  for (const { index } of carried) {
    builder.own(index);
    builder.flush(index, true);
  }
}

/** Starts a loop at the builder's instruction. Any register that it does not carry stays just as it is. */
export function beginLoop(builder: Builder, carried: Carried[]): LoopHeader {
  const { state, instruction: first } = builder;
  const { values, flags } = state;
  builder.checkInterrupts();
  carry(builder, carried);
  for (let index = 0; index < values.length; index++) {
    if (values[index].life < Life.Lasting) builder.own(index);
    if (!(flags[index] & Flag.Implied)) builder.flush(index);
  }
  const key = hoistingKey(first);
  const exit = builder.advice.levels.has(key) ? undefined : describeState(builder, key);
  // The loop's own phis are set by a jump to a label just before it.
  const { edge } = depart(builder);
  const entry = (edge.target = builder.add(Special.label));
  state.block = new Block(state.block);
  const node = builder.add(Special.loop);
  node.inputs = entry.inputs = [];
  builder.isReachable = true;
  builder.forgetAll();
  for (const { index, kind } of carried) {
    edge.values.push(values[index]);
    const phi = newPhi(builder, [entry, node], kind === Kind.Float ? Type.Float : Type.Long);
    phi.kind = kind;
    phi.slot = index;
    builder.set(index, phi, Flag.Owned | Flag.Stored);
  }
  return {
    node,
    exit,
    written: 0,
    common: undefined,
    first,
    carried,
    state: state.branch(),
    epoch: state.epochs[Place.Type],
  };
}

/** Ends the path with a jump back to a loop's header. */
export function repeatLoop(builder: Builder, header: LoopHeader): void {
  const { state } = builder;
  const { values, flags, epochs } = state;
  builder.moveTo(header.first);
  builder.checkInterrupts();
  carry(builder, header.carried);
  const expected = header.state;
  for (const { index } of header.carried) expected.values[index] = values[index];
  const isKept = (value: Node, index: number): boolean =>
    value === expected.values[index] &&
    !(builder.isCounted(value) && (flags[index] ^ expected.flags[index]) & Flag.Owned);
  if (values.length !== expected.values.length || !values.every(isKept))
    throw new RangeError("a loop changes a register that it should not");
  for (let place = Place.Type; place < Place.Count; place++)
    if (epochs[place] !== header.epoch) header.written |= 1 << place;
  header.common = commonBlock(header.common ?? state.block, state.block);
  const { edge } = depart(builder);
  edge.target = header.node;
  edge.values = header.carried.map(({ index }) => values[index]);
}

export function endLoop(builder: Builder, header: LoopHeader): void {
  builder.add(Special.endLoop);
  builder.loops.push(header);
  builder.lastExit = undefined;
}
