// Chooses how an instruction is compiled: by a rule of its own, or as a call of the interpreter's handler.
import type { InstructionName } from "../../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../../generated/layout.ts";
import { coldKey, Level } from "../advice.ts";
import type { Builder } from "../builder.ts";
import type { FieldName, Instruction } from "../code.ts";
import type { Node } from "../graph.ts";
import { Load, Long } from "../operations.ts";
import { owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import type { Walker } from "../walk.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { ATTRIBUTES } from "./attributes.ts";
import { CALLS } from "./calls.ts";
import { CONDITIONS } from "./conditions.ts";
import { CONTAINERS } from "./containers.ts";
import { ENDINGS } from "./endings.ts";
import { LOOPS } from "./loops.ts";
import { PATTERNS } from "./patterns.ts";
import { TABLES } from "./tables.ts";
import { TEXT } from "./text.ts";
import { VARIABLES } from "./variables.ts";

/** Builds an instruction. Returning false, before any effect, leaves it to the interpreter's handler. */
export type Rule = (builder: Builder, instruction: Instruction, walker: Walker) => boolean | void;
export type Rules = Partial<Record<InstructionName, Rule>>;

const RULES: Rules = {
  ...VARIABLES,
  ...ARITHMETIC,
  ...CONDITIONS,
  ...ATTRIBUTES,
  ...CONTAINERS,
  ...TABLES,
  ...TEXT,
  ...LOOPS,
  ...CALLS,
  ...ENDINGS,
  ...PATTERNS,
};
const HANDLERS: Partial<Record<InstructionName, readonly [number, ...string[]]>> = LAYOUT.handlers;
/** These have rules that know what to do with the handler's result. */
const FINISHED_BY_RULE: string[] = ["ForNext", "Unpack", "UnpackStar", "StoreCell"];

/** Gives the result of the instruction's handler. Its sources stay in their registers. */
export function callHandler(builder: Builder, instruction: Instruction): Node {
  const { family, list } = instruction;
  const [helper, ...names] = HANDLERS[family.name] ?? builder.leave();
  const items = family.listKind === "sources" ? list.map((source) => builder.value(source)) : [];
  const inputs = names.map((name) => {
    const kind = family.declaration.operands[name];
    if (name === "count" || name === "items") return builder.word(list.length);
    const operand = instruction.get(name as FieldName);
    return kind === "source" || kind === "optional" || kind === "register"
      ? builder.value(operand)
      : builder.word(operand);
  });
  builder.prepareToCall();
  if (names.includes("items")) inputs[names.indexOf("items")] = builder.putAbove(0, items);
  return builder.callOut(helper, ...inputs);
}

export function hasNativeSlot({ heap }: Builder, type: number, slot: number): boolean {
  const isNumber = type === LAYOUT.types.int || type === LAYOUT.types.float;
  return !!type && type < LAYOUT.address.heap && !isNumber && !!heap.slot(type, slot);
}

/** Calls the native in a slot, or a getter, with up to three operands. */
export function callSlot(builder: Builder, entry: number, slot: number, ...operands: Node[]): Node {
  const [first, second = builder.nothing, third = builder.nothing] = operands.map((operand) => builder.tagged(operand));
  builder.prepareToCall();
  return builder.callNative(entry, first, second, third, builder.word(slot));
}

/** The same where the operands' types have been checked, and with those it runs no Python: see `callHarmless`. */
export function callHarmlessSlot(builder: Builder, type: number, slot: number, ...operands: Node[]): Node {
  const [first, second = builder.nothing, third = builder.nothing] = operands.map((operand) => builder.tagged(operand));
  return builder.callHarmless(builder.heap.slot(type, slot), first, second, third, builder.word(slot));
}

/** Does what the interpreter does with an instruction that has no faster form. */
export function buildGenerally(builder: Builder, instruction: Instruction, walker: Walker): void {
  const { operands } = instruction.family.declaration;
  const result = callHandler(builder, instruction);
  if (operands.target) {
    for (const source of instruction.sources) builder.consume(source);
    const isExpected = operands.expected && instruction.get("expected");
    return walker.jump(
      instruction.target,
      builder.pure(isExpected ? Long.equal : Long.notEqual, result, LAYOUT.address.true),
    );
  }
  if (!operands.destination) return builder.complete(0, result, Flag.Owned, ...instruction.sources);
  const destination = instruction.get("destination");
  builder.complete(destination, result, Flag.Owned, ...instruction.sources);
  if (operands.destination !== "pair") return;
  builder.assign(destination + 8, owned(builder.load(Load.long, LAYOUT.address.methodSelf, 0, Place.Volatile)));
  builder.put(builder.word(LAYOUT.address.methodSelf), 0, builder.nothing);
}

export function buildInstruction(walker: Walker, instruction: Instruction): void {
  const { builder } = walker;
  const { name } = instruction.family;
  if (instruction.isCold && !builder.advice.compilesColdCode) builder.leave(coldKey(instruction));
  const rule =
    builder.level < Level.General || !HANDLERS[name] || FINISHED_BY_RULE.includes(name) ? RULES[name] : undefined;
  if (!rule || rule(builder, instruction, walker) === false) buildGenerally(builder, instruction, walker);
}
