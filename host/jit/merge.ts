// Where paths meet: labels, and the headers of loops.
import { type Builder, UNBOUND_FLOAT_BITS } from "./builder.ts";
import { type Edge, type Node, Shape } from "./graph.ts";
import type { Instruction } from "./heap.ts";
import { IN_FRAME, type Register, type State } from "./state.ts";

/** A jump whose target has not been built yet. */
export interface Arrival {
  edge: Edge;
  state: State;
}

/** Ends the path, or with a condition branches off it. */
export function depart(builder: Builder, condition?: Node): Arrival {
  const edge: Edge = { nodes: [], values: [] };
  builder.add("jump", Shape.Jump, "void", condition ? [condition] : []).edge = edge;
  return { edge, state: condition ? builder.state.copy() : builder.state };
}

function onEach<T>(builder: Builder, arrivals: Arrival[], build: () => T): T[] {
  return arrivals.map(({ edge, state }) => builder.within(edge.nodes, state, build));
}

function newPhi(builder: Builder, target: Node, type: Node["type"]): Node {
  const phi = builder.detached("phi", Shape.Phi, type);
  target.phis.push(phi);
  return phi;
}

function mergeRegister(builder: Builder, arrivals: Arrival[], label: Node, index: number): Register {
  const registers = (): Register[] => arrivals.map(({ state }) => state.registers[index]);
  const [first] = registers();
  if (registers().every((each) => each === first)) return first;
  if (registers().every(({ isStored }) => isStored)) {
    return registers().every(({ value }) => value === first.value) ? first : IN_FRAME;
  }
  let values = onEach(builder, arrivals, () => builder.valueAt(index));
  const isOwned = arrivals.some(({ state }, at) => {
    return state.registers[index].isOwned && builder.within([], state, () => builder.isCounted(values[at]));
  });
  if (isOwned) onEach(builder, arrivals, () => builder.own(index));
  if (values.every((value) => value === values[0])) return { value: values[0], isOwned, isStored: false };
  if (values.some(({ type }) => type !== "f64"))
    values = onEach(builder, arrivals, () => builder.tagged(builder.valueAt(index)));
  const phi = newPhi(builder, label, values[0].type);
  const kinds = arrivals.map(({ state }, at) => state.kindOf(values[at]));
  const isUncounted = arrivals.every(({ state }, at) =>
    builder.within([], state, () => !builder.isCounted(values[at])),
  );
  phi.kind = kinds.every((kind) => kind === kinds[0]) ? kinds[0] : undefined;
  if (isUncounted && phi.kind !== "int" && phi.kind !== "float") phi.kind = "uncounted";
  phi.mayBeUnbound = values.some(({ mayBeUnbound }) => mayBeUnbound);
  arrivals.forEach(({ edge }, at) => edge.values.push(values[at]));
  return { value: phi, isOwned, isStored: false };
}

/** Starts a label that the arrivals jump to. The builder's instruction must be the one that follows it. */
export function mergeAtLabel(builder: Builder, arrivals: Arrival[]): void {
  const label = builder.detached("label", Shape.Label, "void");
  const count = arrivals[0].state.registers.length;
  const indexes = Array.from({ length: count }, (_, index) => index);
  // Each guard comes first, while the registers of every edge still add up to one state.
  for (const index of arrivals.length > 1 ? indexes : []) {
    const registers = arrivals.map(({ state }) => state.registers[index]);
    const isStoredTemporary = index >= builder.outermost.localCount && index < builder.outermost.registerCount;
    // A temporary is cleared in the frame when it is consumed only if it is known to be there.
    if (isStoredTemporary && registers.some(({ isStored }) => isStored))
      onEach(builder, arrivals, () => builder.flush([index]));
    if (registers.every(({ value }) => value?.type === "f64") || registers.every(({ isStored }) => isStored)) continue;
    onEach(builder, arrivals, () => builder.state.registers[index].value && builder.tagged(builder.valueAt(index)));
  }
  const registers = indexes.map((index) => mergeRegister(builder, arrivals, label, index));
  const [{ state }, ...others] = arrivals;
  for (const other of others) state.intersect(other.state);
  for (const { edge } of arrivals) edge.target = label;
  builder.nodes.push(label);
  builder.state = state.copy();
  builder.state.registers = registers;
}

/** How a register that a loop writes gets from one pass to the next. */
export type Carriage = "int" | "float" | "tagged" | "frame";

export interface LoopHeader {
  node: Node;
  first: Instruction;
  carried: Map<number, Carriage>;
}

/** Checks that a variable's value is of the kind that its phi is, or else unbound, and gives it in that form. */
function carry(builder: Builder, index: number, carriage: Carriage): Node {
  const value = builder.valueAt(index);
  if (carriage === "float" && (value.type === "f64" || builder.state.kindOf(value) === "float"))
    return builder.asFloat(value);
  const tagged = builder.tagged(value);
  if (carriage === "tagged" || (carriage === "int" && !builder.isCounted(tagged))) return tagged;
  const isUnbound = builder.pure("i64.eqz", tagged);
  const hasKind = carriage === "int" ? builder.pure("i32.and", builder.address(tagged), 3) : builder.hasTag(tagged, 2);
  builder.guard(builder.pure("i32.or", hasKind, isUnbound));
  if (carriage === "int") return tagged;
  return builder.select(isUnbound, builder.pure("f64.reinterpret_i64", UNBOUND_FLOAT_BITS), builder.untagFloat(tagged));
}

/** Completes an edge to a loop's header, from before the loop or from inside it. */
export function enterLoop(builder: Builder, { node, first, carried }: LoopHeader, { edge, state }: Arrival): void {
  const { instruction } = builder;
  builder.instruction = first;
  builder.within(edge.nodes, state, () => {
    const inPhis = [...carried].filter(([, carriage]) => carriage !== "frame");
    edge.values = inPhis.map(([index, carriage]) => carry(builder, index, carriage));
    builder.flush(
      state.registers.map((_, index) => index).filter((index) => (carried.get(index) ?? "frame") === "frame"),
    );
    for (const [index, carriage] of inPhis) {
      if (carriage === "tagged") builder.own(index);
      // The phi takes a temporary over, so nothing later would clear it from the frame.
      if (builder.isTemporary(index)) builder.vacate(index);
    }
  });
  edge.target = node;
  builder.instruction = instruction;
}

/** Starts a loop. Whatever it does not write is in the frame, and keeps what is known of it. */
export function beginLoop(builder: Builder, carried: Map<number, Carriage>, read: Iterable<number>): LoopHeader {
  const node = builder.detached("loop", Shape.Loop, "void");
  const header = { node, first: builder.instruction, carried };
  for (const index of read) if (!carried.has(index)) builder.valueAt(index);
  // The loop's own phis are set by a jump to a label just before it.
  const entry = builder.detached("label", Shape.Label, "void");
  const arrival = depart(builder);
  enterLoop(builder, header, arrival);
  arrival.edge.target = entry;
  builder.nodes.push(entry, node);
  builder.forgetLoads();
  builder.state.mayInterrupt = false;
  for (const [index, carriage] of carried) {
    if (carriage === "frame") {
      builder.state.registers[index] = IN_FRAME;
      continue;
    }
    const phi = newPhi(builder, node, carriage === "float" ? "f64" : "i64");
    phi.mayBeUnbound = carriage === "float";
    if (carriage === "int") phi.kind = "uncounted";
    builder.state.registers[index] = { value: phi, isOwned: true, isStored: false };
  }
  entry.phis = [...node.phis];
  return header;
}
