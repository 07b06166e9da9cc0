// Writes a graph out as the body of a Wasm function.
//
// Values get their locals on the way, and give them back after their last use: engines take time and stack for each.
import { LAYOUT } from "../generated/layout.ts";
import { type Exit, type Graph, type Node, Shape, Type, OWN_UNIT } from "./graph.ts";
import { Word } from "./operations.ts";
import { Opcode } from "./opcodes.ts";
import { type FunctionBody, type Import, signed, writeSigned, writeUnsigned } from "./wasm.ts";

const { address: ADDRESS, helper: HELPER } = LAYOUT;
/** After the frame come two locals for counting references and for allocating. */
const FRAME = 0;
const OBJECT = 1;
const SCRATCH = 2;
/** The outermost blocks end where the code leaves after a call, and where it leaves with a site. */
const AFTER_CALL = 0;
const AT_SITE = 1;

class Emitter implements FunctionBody {
  readonly code: number[] = [];
  readonly imports: Import[] = [];
  readonly locals: Type[] = [Type.Word, Type.Word];
  readonly unlikely: number[] = [];
  /** Where the function's own index goes, which follows those of the imports. */
  private readonly ownCalls: number[] = [];
  /** The open blocks, outermost first. */
  private readonly open: (Node | undefined)[] = [];
  private readonly free: Record<number, number[]> = { [Type.Word]: [], [Type.Long]: [], [Type.Float]: [] };
  /** For each open loop, the values from before it that it is the last to use. */
  private readonly outliving: Node[][] = [];
  /** By local: how many loops were open when it was taken. */
  private readonly loopDepths: number[] = [];
  /** The exit whose guards are branching to a block of its own. */
  private shared: Exit | undefined;

  constructor(
    private readonly body: Node[],
    private readonly sites: number,
  ) {
    const { code } = this;
    this.begin(Opcode.Block, Type.Void);
    this.begin(Opcode.Block, Type.Word);
    this.openLabels(0);
    for (let index = 0; index < body.length; index++) this.statement(body[index], index);
    code.push(Opcode.Unreachable, Opcode.End);
    this.callHelper(HELPER.leaveUnit, [Type.Word], Type.Long);
    code.push(Opcode.Return, Opcode.End);
    this.callHelper(HELPER.leaveAfterCall, [], Type.Long);
    code.push(Opcode.End);
    for (const position of this.ownCalls) code[position] = this.imports.length;
  }

  private begin(opcode: Opcode, type: Type, owner?: Node): void {
    this.code.push(opcode, type);
    this.open.push(owner);
  }

  private end(): void {
    this.code.push(Opcode.End);
    this.open.pop();
  }

  /** Comes just before an `if` or a `br_if` that is seldom taken. */
  private seldom(): void {
    this.unlikely.push(this.code.length);
  }

  /** Opens a block for each label in the loop, or the function, that starts here. It ends where the label stands. */
  private openLabels(start: number): void {
    const labels: Node[] = [];
    for (let index = start, depth = 0; index < this.body.length && depth >= 0; index++) {
      const { shape } = this.body[index];
      if (shape === Shape.Loop) depth++;
      else if (shape === Shape.EndLoop) depth--;
      else if (shape === Shape.Label && !depth) labels.push(this.body[index]);
    }
    for (const label of labels.reverse()) this.begin(Opcode.Block, Type.Void, label);
  }

  private indexed(opcode: Opcode, index: number): void {
    if (index < 0x80) return void this.code.push(opcode, index);
    this.code.push(opcode);
    writeUnsigned(this.code, index);
  }

  private branch(opcode: Opcode, block: number): void {
    this.indexed(opcode, this.open.length - 1 - block);
  }

  private word(number: number): void {
    this.code.push(Opcode.Word);
    writeSigned(this.code, number | 0);
  }

  private access(opcode: Opcode, offset: number): void {
    this.code.push(opcode, 0);
    writeUnsigned(this.code, offset);
  }

  private callHelper(index: number, parameters: Type[], result: Type): void {
    if (index === OWN_UNIT) return void this.ownCalls.push(this.code.push(Opcode.Call, 0) - 1);
    let position = 0;
    while (position < this.imports.length && this.imports[position].index !== index) position++;
    this.imports[position] ??= { index, parameters, result };
    this.indexed(Opcode.Call, position);
  }

  private claimLocal(node: Node): void {
    node.local = this.free[node.type].pop() ?? this.locals.push(node.type);
    this.loopDepths[node.local] = this.outliving.length;
  }

  private define(node: Node): void {
    this.claimLocal(node);
    this.indexed(Opcode.Set, node.local);
  }

  private endUse(node: Node): void {
    if (--node.uses) return;
    // A value from before a loop is needed again on the next pass.
    const depth = this.loopDepths[node.local];
    if (depth < this.outliving.length) this.outliving[depth].push(node);
    else this.free[node.type].push(node.local);
  }

  private value(node: Node): void {
    const { code } = this;
    if (node.local > 0) {
      this.indexed(Opcode.Get, node.local);
      this.endUse(node);
    } else if (node.shape === Shape.Parameter) {
      code.push(Opcode.Get, FRAME);
    } else if (node.shape !== Shape.Constant) {
      this.compute(node);
    } else if (node.type === Type.Word) {
      this.word(node.number);
    } else if (node.wide === undefined) {
      code.push(Opcode.Long);
      writeSigned(code, node.number);
    } else {
      code.push(Opcode.Long, ...signed(node.wide));
    }
  }

  private compute(node: Node): void {
    this.value(node.a!);
    if (node.b) this.value(node.b);
    if (node.c) this.value(node.c);
    const template = node.operation.code;
    for (let index = 0; index < template.length; index++) this.code.push(template[index]);
    if (node.shape !== Shape.Pure) writeUnsigned(this.code, node.number);
  }

  private count(node: Node): void {
    const { code } = this;
    const mayBeTagged = node.a!.type === Type.Long;
    this.value(node.a!);
    if (mayBeTagged)
      code.push(
        Opcode.Narrow,
        Opcode.Tee,
        OBJECT,
        Opcode.Word,
        3,
        Opcode.And,
        Opcode.IsZero,
        Opcode.If,
        Type.Void,
        Opcode.Get,
        OBJECT,
      );
    else code.push(Opcode.Tee, OBJECT);
    code.push(Opcode.Get, OBJECT, Opcode.Load, 0, 0, Opcode.Word, 1);
    if (node.shape === Shape.Retain) {
      code.push(Opcode.Add, Opcode.Store, 0, 0);
    } else {
      code.push(Opcode.Subtract, Opcode.Tee, SCRATCH, Opcode.Store, 0, 0, Opcode.Get, SCRATCH, Opcode.IsZero);
      this.seldom();
      code.push(Opcode.If, Type.Void, Opcode.Get, OBJECT);
      this.callHelper(HELPER.destroy, [Type.Word], Type.Void);
      code.push(Opcode.End);
    }
    if (mayBeTagged) code.push(Opcode.End);
  }

  private allocate(node: Node): void {
    const { code } = this;
    this.word(node.number);
    code.push(
      Opcode.Load,
      0,
      0,
      Opcode.Tee,
      SCRATCH,
      Opcode.Load,
      0,
      LAYOUT.page.firstFree,
      Opcode.Tee,
      OBJECT,
      Opcode.IsZero,
    );
    this.seldom();
    code.push(Opcode.If, Type.Word);
    for (const input of node.inputs!) this.value(input);
    this.callHelper(HELPER.allocateSlowly, [Type.Word, Type.Word], Type.Word);
    code.push(Opcode.Else, Opcode.Get, SCRATCH, Opcode.Get, OBJECT, Opcode.Load, 0, 0);
    code.push(Opcode.Store, 0, LAYOUT.page.firstFree, Opcode.Get, OBJECT, Opcode.End);
    this.define(node);
  }

  private call(node: Node): void {
    const { a: condition, b: otherwise, type } = node;
    if (condition) {
      this.value(condition);
      this.seldom();
      this.code.push(Opcode.If, type);
    }
    const parameters: Type[] = [];
    for (const input of node.inputs!) {
      this.value(input);
      parameters.push(input.type);
    }
    this.callHelper(node.number, parameters, type);
    if (otherwise) {
      this.code.push(Opcode.Else);
      this.value(otherwise);
    }
    if (condition) this.code.push(Opcode.End);
    if (node.uses) this.define(node);
    else if (type !== Type.Void) this.code.push(Opcode.Drop);
  }

  private takeExit({ site, stores }: Exit): void {
    for (let index = 0; index < stores.length; index++) this.compute(stores[index]);
    this.word(this.sites + site * 4);
    this.branch(Opcode.Branch, AT_SITE);
  }

  private failure(condition: Node): void {
    if (condition.operation === Word.not && condition.local < 0) return this.value(condition.a!);
    this.value(condition);
    this.code.push(Opcode.IsZero);
  }

  /** Guards that share an exit branch to a block that has it once. */
  private guard(node: Node): void {
    const { code } = this;
    const exit = node.exit!;
    if (exit.guards > 1 && !this.shared) {
      this.shared = exit;
      this.begin(Opcode.Block, Type.Void);
      this.begin(Opcode.Block, Type.Void);
    }
    if (node.a) {
      this.failure(node.a);
      this.seldom();
    }
    if (this.shared) {
      code.push(node.a ? Opcode.BranchIf : Opcode.Branch, 0);
      if (--exit.guards) return;
      this.shared = undefined;
      code.push(Opcode.Branch, 1);
      this.end();
    } else {
      this.begin(node.a ? Opcode.If : Opcode.Block, Type.Void);
    }
    this.takeExit(exit);
    this.end();
  }

  private step(exit: Exit): void {
    const { code } = this;
    code.push(Opcode.Word, 0, Opcode.Word, 0);
    this.access(Opcode.Load, ADDRESS.fuel);
    code.push(Opcode.Word, 1, Opcode.Subtract, Opcode.Tee, SCRATCH);
    this.access(Opcode.Store, ADDRESS.fuel);
    code.push(Opcode.Get, SCRATCH, Opcode.Word, 0, Opcode.Less);
    this.seldom();
    this.begin(Opcode.If, Type.Void);
    this.callHelper(HELPER.refuelInPlace, [], Type.Word);
    code.push(Opcode.BranchIf, 0);
    this.takeExit(exit);
    this.end();
  }

  private jump({ a: condition, edge }: Node): void {
    const { nodes, values, target } = edge!;
    const block = this.open.lastIndexOf(target);
    const phis = target!.inputs!;
    if (condition) {
      this.value(condition);
      if (!nodes.length && !phis.length) return this.branch(Opcode.BranchIf, block);
      this.begin(Opcode.If, Type.Void);
    }
    for (let index = 0; index < nodes.length; index++) this.statement(nodes[index], 0);
    const needed = phis.filter((phi) => phi.uses);
    for (const phi of needed) this.value(values[phi.number]);
    for (const phi of needed.reverse()) {
      if (phi.local < 0) {
        // One more use, which ends at its label or with its loop, keeps the local while edges still set it.
        phi.uses++;
        this.claimLocal(phi);
        this.loopDepths[phi.local] = 0;
      }
      this.indexed(Opcode.Set, phi.local);
    }
    this.branch(Opcode.Branch, block);
    if (condition) this.end();
  }

  private releasePhis(label: Node): void {
    for (const phi of label.inputs!) {
      if (phi.local < 0 || phi.inputs!.at(-1) !== label) continue;
      this.loopDepths[phi.local] = this.outliving.length;
      this.endUse(phi);
    }
  }

  private statement(node: Node, index: number): void {
    switch (node.shape) {
      case Shape.Pure:
        // A value with one use is computed there, so what only an exit needs costs nothing.
        if (node.uses < 2) return;
        this.compute(node);
        return this.define(node);
      case Shape.Load:
        if (!node.uses) return;
        this.compute(node);
        return this.define(node);
      case Shape.Store:
        return this.compute(node);
      case Shape.Call:
        return this.call(node);
      case Shape.Retain:
      case Shape.Release:
        return this.count(node);
      case Shape.Allocate:
        return this.allocate(node);
      case Shape.Guard:
        return this.guard(node);
      case Shape.Step:
        return this.step(node.exit!);
      case Shape.Announce:
        this.code.push(Opcode.Get, FRAME);
        this.word(this.sites + node.exit!.site * 4 + 1);
        return this.access(Opcode.Store, LAYOUT.frame.pc);
      case Shape.Confirm:
        this.value(node.a!);
        this.code.push(Opcode.IsLongZero);
        this.seldom();
        return this.branch(Opcode.BranchIf, AFTER_CALL);
      case Shape.Jump:
        return this.jump(node);
      case Shape.Loop:
        this.begin(Opcode.Loop, Type.Void, node);
        this.outliving.push([]);
        return this.openLabels(index + 1);
      case Shape.Label:
        this.releasePhis(node);
        return this.end();
      case Shape.EndLoop:
        for (const each of this.outliving.pop()!) this.free[each.type].push(each.local);
        // What outlives this loop is from before any later one.
        for (let local = 0; local < this.loopDepths.length; local++)
          if (this.loopDepths[local] > this.outliving.length) this.loopDepths[local] = this.outliving.length;
        this.releasePhis(this.open.at(-1)!);
        return this.end();
      case Shape.Return:
        this.value(node.a!);
        this.code.push(Opcode.Return);
    }
  }
}

/** `sites` is the address that the unit's sites are going to have. */
export function emitFunction({ body }: Graph, sites: number): FunctionBody {
  return new Emitter(body, sites);
}
