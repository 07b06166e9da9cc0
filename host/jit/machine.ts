// Adding machine operations to a graph. Constants are folded, and what is already known is not computed again.
import { type Kind, Node, Shape, type Type } from "./graph.ts";
import { type Helper, signatureOf } from "./helpers.ts";
import { State } from "./state.ts";
import { LOADS, type Operation, OPERATIONS, signed, STORES, unsigned } from "./wasm.ts";

/** A number stands for an i32 constant, and a bigint for an i64. */
export type Input = Node | number | bigint;

const SELECT = [0x1b];

function fold(operation: Operation, [left, right]: Node[]): Input | undefined {
  if (operation === "i32.wrap_i64" && left.name === "i64.extend_i32_u") return left.inputs[0];
  if (left.constant === undefined || (right && right.constant === undefined)) return undefined;
  if (operation === "i32.wrap_i64") return Number(BigInt.asIntN(32, left.constant as bigint));
  if (operation === "i64.shr_s") return (left.constant as bigint) >> (right.constant as bigint);
  if (operation === "i64.eq" || operation === "i32.eq") return Number(left.constant === right.constant);
  if (operation === "i64.ne" || operation === "i32.ne") return Number(left.constant !== right.constant);
  return operation === "i32.eqz" || operation === "i64.eqz" ? Number(!left.constant) : undefined;
}

export class Machine {
  readonly body: Node[] = [];
  /** Where nodes go: the body, an edge or an exit. */
  nodes = this.body;
  state = new State([]);
  nodeCount = 0;
  readonly frame = this.detached("frame", Shape.Parameter, "i32");
  private readonly constants = new Map<number | bigint, Node>();

  detached(name: string, shape: Shape, type: Type, inputs: Node[] = []): Node {
    return new Node(this.nodeCount++, name, shape, type, inputs);
  }

  add(name: string, shape: Shape, type: Type, inputs: Input[] = [], code: number[] = []): Node {
    const node = this.detached(
      name,
      shape,
      type,
      inputs.map((input) => this.input(input)),
    );
    node.code = code;
    this.nodes.push(node);
    return node;
  }

  input(input: Input): Node {
    if (typeof input === "object") return input;
    const isWord = typeof input === "number";
    const constant = isWord ? input | 0 : BigInt.asIntN(64, input);
    let node = this.constants.get(constant);
    if (!node) {
      node = this.detached("constant", Shape.Pure, isWord ? "i32" : "i64");
      node.constant = constant;
      node.code = [isWord ? 0x41 : 0x42, ...signed(BigInt(constant))];
      this.constants.set(constant, node);
    }
    return node;
  }

  float(number: number): Node {
    return this.pure("f64.reinterpret_i64", new BigInt64Array(Float64Array.of(number).buffer)[0]);
  }

  pure(operation: Operation, left: Input, right?: Input): Node {
    const inputs = right === undefined ? [this.input(left)] : [this.input(left), this.input(right)];
    const folded = fold(operation, inputs);
    if (folded !== undefined) return this.input(folded);
    const key = `${operation} ${inputs[0].id} ${inputs[1]?.id}`;
    let node = this.state.computed.get(key);
    if (!node) {
      const [opcode, type] = OPERATIONS[operation];
      this.state.computed.set(key, (node = this.add(operation, Shape.Pure, type, inputs, [opcode])));
    }
    return node;
  }

  select(condition: Node, whenTrue: Input, whenFalse: Input, kind?: Kind): Node {
    if (condition.constant !== undefined) return this.input(condition.constant ? whenTrue : whenFalse);
    const node = this.add("select", Shape.Pure, this.input(whenTrue).type, [whenTrue, whenFalse, condition], SELECT);
    node.kind = kind;
    return node;
  }

  /** A load that is not remembered, of something that helpers change. */
  reload(width: keyof typeof LOADS, base: Input, offset = 0): Node {
    return this.add(
      `load.${width}+${offset}`,
      Shape.Load,
      width === "i64" ? width : "i32",
      [base],
      [LOADS[width], 0, ...unsigned(offset)],
    );
  }

  /** Loads of one `place` may overlap, and those of different places never do. */
  load(width: keyof typeof LOADS, base: Input, offset = 0, place = `${width}+${offset}`): Node {
    const key = `${place}:${this.input(base).id}`;
    let node = this.state.loaded.get(key);
    if (!node) this.state.loaded.set(key, (node = this.reload(width, base, offset)));
    return node;
  }

  /** A store that no remembered load can see. */
  put(base: Input, offset: number, value: Input): void {
    const width = this.input(value).type as keyof typeof STORES;
    this.add(`store.${width}+${offset}`, Shape.Effect, "void", [base, value], [STORES[width], 0, ...unsigned(offset)]);
  }

  store(base: Input, offset: number, value: Input, place = `${this.input(value).type}+${offset}`): void {
    this.put(base, offset, value);
    this.forgetPlace(place);
    this.state.loaded.set(`${place}:${this.input(base).id}`, this.input(value));
  }

  forgetPlace(place: string): void {
    const prefix = `${place}:`;
    for (const key of this.state.loaded.keys()) if (key.startsWith(prefix)) this.state.loaded.delete(key);
  }

  forgetLoads(): void {
    this.state.loaded = new Map();
  }

  call(helper: Helper, ...inputs: Input[]): Node {
    const node = this.add(helper, Shape.Call, signatureOf(helper).result, inputs);
    node.helper = helper;
    return node;
  }

  callIf(condition: Node, helper: Helper, ...inputs: Input[]): void {
    const node = this.add(`${helper} if`, Shape.Call, "void", [condition, ...inputs]);
    node.helper = helper;
    node.isConditional = true;
  }

  /** Runs `build` with its nodes going to another list, in another state. */
  within<T>(nodes: Node[], state: State, build: () => T): T {
    const saved = [this.nodes, this.state] as const;
    [this.nodes, this.state] = [nodes, state];
    const result = build();
    [this.nodes, this.state] = saved;
    return result;
  }
}
