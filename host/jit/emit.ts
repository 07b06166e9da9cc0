// Writes a graph out as a Wasm module.
import { type Exit, type Graph, type Node, Shape } from "./graph.ts";
import { type Helper, signatureOf } from "./helpers.ts";
import { allocateLocals, isFolded } from "./passes.ts";
import { encodeModule, TYPE_CODES, unsigned } from "./wasm.ts";

const enum Code {
  Unreachable = 0x00,
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  End = 0x0b,
  Branch = 0x0c,
  BranchIf = 0x0d,
  Return = 0x0f,
  Call = 0x10,
  Drop = 0x1a,
  Get = 0x20,
  Set = 0x21,
  Tee = 0x22,
  Load = 0x28,
  Store = 0x36,
  Constant = 0x41,
  IsZero = 0x45,
  Add = 0x6a,
  Subtract = 0x6b,
  And = 0x71,
  Wrap = 0xa7,
}

/** After the parameter come two locals for counting references. */
const OBJECT = 1;
const COUNT = 2;

class Emitter {
  readonly code: number[] = [];
  readonly helpers: Helper[] = [];
  /** The open blocks, outermost first. */
  private readonly open: (Node | Exit | null)[] = [];

  constructor(private readonly body: Node[]) {
    const exits = new Set<Exit>();
    const collect = (nodes: Node[]): void => {
      for (const { exit, edge } of nodes) {
        if (exit) exits.add(exit);
        if (edge) collect(edge.nodes);
      }
    };
    collect(body);
    for (const exit of exits) this.begin(Code.Block, exit);
    this.openLabels(0);
    body.forEach((node, index) => this.statement(node, index));
    this.code.push(Code.Unreachable);
    for (const exit of [...exits].reverse()) {
      this.end();
      for (const node of exit.nodes) this.statement(node);
    }
    this.code.push(Code.Unreachable, Code.End);
  }

  private begin(opcode: Code, owner: Node | Exit | null): void {
    this.code.push(opcode, TYPE_CODES.void);
    this.open.push(owner);
  }

  private end(): void {
    this.code.push(Code.End);
    this.open.pop();
  }

  /** Opens a block for each label in the loop, or the function, that starts here. It ends where the label stands. */
  private openLabels(start: number): void {
    const labels: Node[] = [];
    for (let index = start, depth = 0; index < this.body.length && depth >= 0; index++) {
      const { shape } = this.body[index];
      depth += Number(shape === Shape.Loop) - Number(shape === Shape.EndLoop);
      if (shape === Shape.Label && !depth) labels.push(this.body[index]);
    }
    for (const label of labels.reverse()) this.begin(Code.Block, label);
  }

  private indexed(opcode: Code, index: number): void {
    if (index < 0x80) this.code.push(opcode, index);
    else this.code.push(opcode, ...unsigned(index));
  }

  private branch(opcode: Code, target: Node | Exit): void {
    this.indexed(opcode, this.open.length - 1 - this.open.lastIndexOf(target));
  }

  private call(helper: Helper): void {
    if (!this.helpers.includes(helper)) this.helpers.push(helper);
    this.indexed(Code.Call, this.helpers.indexOf(helper));
  }

  private value(node: Node): void {
    if (isFolded(node)) this.compute(node);
    else this.indexed(Code.Get, node.shape === Shape.Parameter ? 0 : node.local);
  }

  private compute(node: Node): void {
    for (const input of node.inputs) this.value(input);
    for (const byte of node.code) this.code.push(byte);
  }

  private count({ shape, inputs: [reference] }: Node): void {
    const mayBeTagged = reference.type === "i64";
    this.value(reference);
    if (mayBeTagged) {
      this.code.push(Code.Wrap, Code.Tee, OBJECT, Code.Constant, 3, Code.And, Code.IsZero);
      this.begin(Code.If, null);
    } else {
      this.code.push(Code.Set, OBJECT);
    }
    this.code.push(Code.Get, OBJECT, Code.Get, OBJECT, Code.Load, 0, 0, Code.Constant, 1);
    if (shape === Shape.Retain) {
      this.code.push(Code.Add, Code.Store, 0, 0);
    } else {
      this.code.push(Code.Subtract, Code.Tee, COUNT, Code.Store, 0, 0, Code.Get, COUNT, Code.IsZero);
      this.code.push(Code.If, TYPE_CODES.void, Code.Get, OBJECT);
      this.call("destroy");
      this.code.push(Code.End);
    }
    if (mayBeTagged) this.end();
  }

  private jump({ inputs: [condition], edge }: Node): void {
    const { nodes, values, target } = edge!;
    if (condition) this.value(condition);
    if (condition && !nodes.length && !values.length) return this.branch(Code.BranchIf, target!);
    if (condition) this.begin(Code.If, null);
    for (const node of nodes) this.statement(node);
    for (const value of values) this.value(value);
    for (let index = values.length - 1; index >= 0; index--) this.indexed(Code.Set, target!.phis[index].local);
    this.branch(Code.Branch, target!);
    if (condition) this.end();
  }

  private helperCall(node: Node): void {
    node.inputs.forEach((input, index) => {
      this.value(input);
      if (node.isConditional && !index) this.begin(Code.If, null);
    });
    this.call(node.helper as Helper);
    if (node.useCount) this.indexed(Code.Set, node.local);
    else if (signatureOf(node.helper as Helper).result !== "void") this.code.push(Code.Drop);
    if (node.isConditional) this.end();
  }

  private statement(node: Node, index = 0): void {
    switch (node.shape) {
      case Shape.Pure:
      case Shape.Load:
        if (isFolded(node)) return;
        this.compute(node);
        return this.indexed(Code.Set, node.local);
      case Shape.Effect:
        return this.compute(node);
      case Shape.Call:
        return this.helperCall(node);
      case Shape.Retain:
      case Shape.Release:
        return this.count(node);
      case Shape.Guard:
        this.compute(node);
        if (node.inputs.length) this.code.push(Code.IsZero);
        return this.branch(node.inputs.length ? Code.BranchIf : Code.Branch, node.exit!);
      case Shape.Jump:
        return this.jump(node);
      case Shape.Loop:
        this.begin(Code.Loop, node);
        return this.openLabels(index + 1);
      case Shape.Label:
      case Shape.EndLoop:
        return this.end();
      case Shape.Return:
        this.compute(node);
        this.code.push(Code.Return);
    }
  }
}

export function emitModule(graph: Graph): { bytes: Uint8Array<ArrayBuffer>; helpers: Helper[] } {
  const locals = allocateLocals(graph, COUNT + 1);
  const { code, helpers } = new Emitter(graph.body);
  const imports = helpers.map((helper): [string, ReturnType<typeof signatureOf>] => [helper, signatureOf(helper)]);
  return { bytes: encodeModule(imports, ["i32", "i32", ...locals], code), helpers };
}
