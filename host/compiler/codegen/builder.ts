// Collects the instructions of one code object.
//
// Until `finish`, a target is a label, a local is numbered by its first mention, a temporary counts up from
// FIRST_TEMPORARY, and the constants may repeat. Temporaries form a stack: code notes `top`, evaluates its operands
// above it, and puts `top` back when it emits the instruction that consumes them.

import type { Position } from "../ast.ts";
import {
  borrowed,
  type CodeConstant,
  consumed,
  type Handler,
  indexOf,
  type Instruction,
  INSTRUCTION_SIZE,
  NOTHING,
  Op,
  type Source,
  tagOf,
} from "../bytecode/code.ts";
import { SourceTag } from "../bytecode/format.ts";
import type { ConstantValue } from "../constant.ts";
import { tick } from "../meter.ts";

export const FIRST_TEMPORARY = 1 << 27;

/** Where a value should go: a local's register, or one of the two below. */
export type Target = number;
/** Wherever is cheapest. If that is a temporary, it is the lowest free one. */
export const ANYWHERE: Target = -1;
/** The value is not needed. An instruction that can drop it does so, and gives NOTHING. */
export const DISCARD: Target = -2;

export type Label = number;

export class Builder {
  readonly instructions: Instruction[] = [];
  readonly constants: CodeConstant[] = [];
  /** The instruction that each label stands before. */
  readonly labels: number[] = [];
  readonly handlers: Handler[] = [];
  /** The lowest free temporary. */
  top = FIRST_TEMPORARY;
  handler: Handler | null = null;
  /** The next instruction is the first of a statement. */
  startsStatement = false;
  private readonly cleanups: { handler: Handler; outer: Handler | null; tidy: () => void }[] = [];

  /** An instruction without a position takes that of the one before it. */
  emit(position: Position | null, opcode: number, operands: number[]): void {
    tick(4 + operands.length, INSTRUCTION_SIZE + 8 * operands.length);
    this.instructions.push({ opcode, operands, isSafePoint: this.startsStatement, position, handler: this.handler });
    this.startsStatement = false;
  }

  newLabel(): Label {
    return this.labels.push(-1) - 1;
  }

  place(label: Label): void {
    this.labels[label] = this.instructions.length;
  }

  jump(label: Label, position: Position | null = null): void {
    this.emit(position, Op.Jump, [label]);
  }

  /** Keeps a line visible to tracing. It is removed if a neighbour is on the same line. */
  markLine(position: Position): void {
    this.emit(position, Op.Nop, []);
  }

  /** The exception will arrive in the lowest temporary that is free now. */
  newHandler(): Handler {
    const handler = { target: this.newLabel(), register: this.top };
    this.handlers.push(handler);
    return handler;
  }

  /** Starts a handler's code, where control cannot fall in. */
  placeHandler(handler: Handler): void {
    this.emitCleanups(handler.target);
    this.place(handler.target);
  }

  /** A handler that only tidies up and lets the exception go on. Its code is put out of the way. */
  newCleanup(tidy: () => void): Handler {
    const handler = this.newHandler();
    this.cleanups.push({ handler, outer: this.handler, tidy });
    return handler;
  }

  /** Emits the cleanups that are newer than a label, innermost first, so that exceptions only ever go forwards. */
  emitCleanups(after: Label = -1): void {
    const current = this.handler;
    while (this.cleanups.length > 0 && this.cleanups.at(-1)!.handler.target > after) {
      const { handler, outer, tidy } = this.cleanups.pop()!;
      this.handler = outer;
      this.place(handler.target);
      tidy();
      this.emit(null, Op.Reraise, [consumed(handler.register)]);
    }
    this.handler = current;
  }

  addConstant(value: CodeConstant): number {
    return this.constants.push(value) - 1;
  }

  constant(value: CodeConstant): Source {
    return (this.addConstant(value) << 2) | SourceTag.Constant;
  }

  /** The value of a source that is a constant. */
  valueOf(source: Source): ConstantValue | undefined {
    return tagOf(source) === SourceTag.Constant ? (this.constants[indexOf(source)] as ConstantValue) : undefined;
  }

  /** A `keywords` operand. */
  keywords(names: readonly string[]): number {
    return names.length === 0 ? 0 : this.addConstant({ kind: "tuple", items: names }) + 1;
  }

  /** Frees the temporaries from `mark` up, and picks the register for a value. */
  destination(mark: number, target: Target): number {
    this.top = mark;
    return target >= 0 ? target : this.top++;
  }

  /** How to use a register that has just been written. */
  sourceOf(register: number): Source {
    return register >= FIRST_TEMPORARY ? consumed(register) : borrowed(register);
  }

  /** Emits an instruction whose first operand is its destination, and that consumes everything from `mark` up. */
  produce(position: Position | null, opcode: number, mark: number, target: Target, operands: number[]): Source {
    const register = this.destination(mark, target);
    operands.unshift(register);
    this.emit(position, opcode, operands);
    return this.sourceOf(register);
  }

  /** Like `produce`, for an instruction whose first operand is a `result`. */
  produceResult(position: Position | null, opcode: number, mark: number, target: Target, operands: number[]): Source {
    this.top = mark;
    const register = target === DISCARD ? -1 : this.destination(mark, target);
    operands.unshift(register + 1);
    this.emit(position, opcode, operands);
    return target === DISCARD ? NOTHING : this.sourceOf(register);
  }

  move(position: Position | null, register: number, source: Source): void {
    if (source !== this.sourceOf(register)) this.emit(position, Op.Move, [register, source]);
  }

  /** Makes a value that has just been evaluated safe from later assignments. */
  snapshot(position: Position | null, source: Source): Source {
    return tagOf(source) === SourceTag.Borrowed
      ? this.produce(position, Op.Move, this.top, ANYWHERE, [source])
      : source;
  }

  drop(source: Source, position: Position | null = null): void {
    if (tagOf(source) === SourceTag.Consumed) this.emit(position, Op.Drop, [indexOf(source)]);
  }

  intrinsic(position: Position | null, name: string): Source {
    return this.produce(position, Op.LoadIntrinsic, this.top, ANYWHERE, [this.addConstant(name)]);
  }

  call(position: Position | null, mark: number, target: Target, callee: Source, items: Source[]): Source {
    return this.produceResult(position, Op.Call, mark, target, [callee, NOTHING, 0, ...items]);
  }

  callIntrinsic(position: Position | null, mark: number, target: Target, name: string, items: Source[]): Source {
    return this.call(position, mark, target, this.intrinsic(position, name), items);
  }

  /** Runs an iterator to its end for `await` or `yield from`. `opcode` makes the iterator from `operands`. */
  delegate(position: Position | null, opcode: number, mark: number, operands: number[]): Source {
    this.emit(position, opcode, [mark + 1, ...operands]);
    this.move(position, mark, this.constant(null));
    this.emit(position, Op.YieldFrom, [mark, mark + 1]);
    this.top = mark + 1;
    return consumed(mark);
  }
}
