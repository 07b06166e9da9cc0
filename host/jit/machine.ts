// Adding machine operations to a graph. Constants are folded, and what is already known is not computed again.
import { type Block, type Graph, Kind, type LoopFacts, Node, type Operation, Shape, Type } from "./graph.ts";
import { Long, Special, Store, Word } from "./operations.ts";
import { Place, State } from "./state.ts";

/** A number stands for a constant of the type that the operation takes. */
export type Input = Node | number;

export const isNumber = (node: Node): boolean => node.shape === Shape.Constant && node.wide === undefined;

export class Machine implements Graph {
  body: Node[] = [];
  readonly loops: LoopFacts[] = [];
  /** Where nodes go: the body, or an edge. */
  nodes = this.body;
  state = new State();
  nodeCount = 0;
  private readonly root = this.state.block;
  readonly frame = this.make(Special.frame);
  private readonly wordConstants = new Map<number, Node>();
  private readonly longConstants = new Map<number | bigint, Node>();
  private epochCount = 0;

  /** A node that is in no list. */
  make(operation: Operation, a?: Node, b?: Node, c?: Node): Node {
    return new Node(this.nodeCount++, operation, a, b, c, this.state.block);
  }

  add(operation: Operation, a?: Node, b?: Node, c?: Node): Node {
    const node = new Node(this.nodeCount++, operation, a, b, c, this.state.block);
    this.nodes.push(node);
    return node;
  }

  protected newConstant(type: Type): Node {
    const node = new Node(-1, Special.constant, undefined, undefined, undefined, this.root);
    node.type = type;
    return node;
  }

  word(number: number): Node {
    let node = this.wordConstants.get(number >>> 0);
    if (!node) this.wordConstants.set(((node = this.newConstant(Type.Word)).number = number >>> 0), node);
    return node;
  }

  long(number: number | bigint): Node {
    number = Number.isSafeInteger(Number(number)) ? Number(number) : BigInt(number);
    let node = this.longConstants.get(number);
    if (node) return node;
    this.longConstants.set(number, (node = this.newConstant(Type.Long)));
    if (typeof number === "bigint") node.wide = BigInt.asIntN(64, number);
    else node.number = number;
    return node;
  }

  float(number: number): Node {
    return this.pure(Long.asFloat, this.long(new BigInt64Array(Float64Array.of(number).buffer)[0]));
  }

  private input(input: Input, type: Type): Node {
    if (typeof input !== "number") return input;
    return type === Type.Word ? this.word(input) : type === Type.Long ? this.long(input) : this.float(input);
  }

  dominates(block: Block): boolean {
    return this.state.block.chain[block.depth] === block;
  }

  pure(operation: Operation, left: Input, right?: Input): Node {
    const a = typeof left === "number" ? this.input(left, operation.operand) : left;
    const b = typeof right === "number" ? this.input(right, operation.operand) : right;
    let owner = a;
    if (a.shape === Shape.Constant) {
      if (operation.fold && isNumber(a) && (!b || isNumber(b))) {
        const folded = operation.fold(a.number, b ? b.number : 0);
        if (Number.isSafeInteger(folded)) return this.input(folded, operation.type);
      }
      owner = b ?? a;
    } else if (operation === Long.narrow && a.operation === Word.widen) {
      return a.a!;
    }
    for (let user = owner.firstUser; user; user = user.nextUser) {
      if (user.operation === operation && user.a === a && user.b === b && this.dominates(user.block)) return user;
    }
    const node = this.add(operation, a, b);
    node.nextUser = owner.firstUser;
    return (owner.firstUser = node);
  }

  not(condition: Node): Node {
    return this.pure(Word.not, condition);
  }

  /** For conditions that are 0 or 1, as is the next. */
  both(left: Node, right: Node): Node {
    if (isNumber(left)) return left.number ? right : left;
    if (isNumber(right)) return right.number ? left : right;
    return this.pure(Word.and, left, right);
  }

  either(left: Node, right: Node): Node {
    if (isNumber(left)) return left.number ? left : right;
    if (isNumber(right)) return right.number ? right : left;
    return this.pure(Word.or, left, right);
  }

  select(condition: Node, whenTrue: Node, whenFalse: Node): Node {
    const known = this.truthOf(condition);
    if (known !== Kind.Unknown || whenTrue === whenFalse) return known === Kind.True ? whenTrue : whenFalse;
    const node = this.add(Special.select, whenTrue, whenFalse, condition);
    node.type = whenTrue.type;
    return node;
  }

  // Facts.

  kindOf(node: Node): number {
    for (let fact = node.facts; fact; fact = fact.next) if (this.dominates(fact.block)) return fact.kind;
    return node.kind;
  }

  learn(node: Node, kind: number): Node {
    if (node.shape !== Shape.Constant) node.facts = { kind, block: this.state.block, next: node.facts };
    return node;
  }

  /** Kind.True, Kind.False or Kind.Unknown. */
  truthOf(condition: Node): Kind {
    if (condition.shape === Shape.Constant) return condition.number ? Kind.True : Kind.False;
    if (condition.operation !== Word.not) return this.kindOf(condition);
    const inverse = this.truthOf(condition.a!);
    return inverse === Kind.Unknown ? inverse : Kind.True + Kind.False - inverse;
  }

  learnTruth(condition: Node, isTrue: boolean): void {
    if (condition.operation === Word.not) this.learnTruth(condition.a!, !isTrue);
    else this.learn(condition, isTrue ? Kind.True : Kind.False);
  }

  // Memory.

  load(operation: Operation, address: Input, offset: number, place: Place): Node {
    const base = typeof address === "number" ? this.word(address) : address;
    const epoch = this.state.epochs[place];
    for (let user = place ? base.firstUser : undefined; user; user = user.nextUser) {
      if (user.operation !== operation || user.number !== offset || user.place !== place) continue;
      if (user.epoch === epoch && this.dominates(user.block)) return user.substitute ?? user;
    }
    return this.remember(this.add(operation, base), offset, place);
  }

  private remember(load: Node, offset: number, place: Place): Node {
    load.number = offset;
    load.place = place;
    load.epoch = this.state.epochs[place];
    if (!place) return load;
    load.nextUser = load.a!.firstUser;
    return (load.a!.firstUser = load);
  }

  /** Says what a load would give. */
  knowContents(operation: Operation, base: Node, offset: number, place: Place, value: Node): void {
    this.remember(this.make(operation, base), offset, place).substitute = value;
  }

  storeOf(base: Node, offset: number, value: Node): Node {
    const operation = value.type === Type.Long ? Store.long : value.type === Type.Word ? Store.word : Store.float;
    const node = this.make(operation, base, value);
    node.number = offset;
    return node;
  }

  /** A store that no earlier load has seen the old contents of. */
  put(base: Node, offset: number, value: Node): void {
    this.nodes.push(this.storeOf(base, offset, value));
  }

  /** A store that `load` would read back. */
  store(load: Operation, base: Node, offset: number, place: Place, value: Node): void {
    this.put(base, offset, value);
    this.forget(place);
    this.knowContents(load, base, offset, place, value);
  }

  newEpoch(): number {
    return ++this.epochCount;
  }

  forget(first: Place, end = first + 1): void {
    this.state.epochs.fill(++this.epochCount, first, end);
  }

  forgetAll(): void {
    this.forget(Place.Type, Place.Count);
  }

  // Calls.

  call(helper: number, result: Type, ...inputs: Node[]): Node {
    return this.callIf(undefined, undefined, helper, result, ...inputs);
  }

  callIf(
    condition: Node | undefined,
    otherwise: Node | undefined,
    helper: number,
    result: Type,
    ...inputs: Node[]
  ): Node {
    const node = this.add(Special.call, condition, otherwise);
    node.number = helper;
    node.type = result;
    node.inputs = inputs;
    return node;
  }
}
