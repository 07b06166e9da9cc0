// Chooses how an instruction is compiled: by code of its own, or as a call of the interpreter's handler.
import { type InstructionDeclaration, INSTRUCTIONS } from "../../compiler/bytecode/instructions.ts";
import { LAYOUT } from "../../generated/layout.ts";
import { type Builder, Departure } from "../builder.ts";
import { Shape } from "../graph.ts";
import type { Instruction } from "../heap.ts";
import { IN_FRAME } from "../state.ts";
import { type Walker, writtenBy } from "../walk.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { ATTRIBUTES } from "./attributes.ts";
import { CALLS, isLikelyLeaf } from "./calls.ts";
import { CONTAINERS } from "./containers.ts";
import { CONTROL } from "./control.ts";
import { VARIABLES } from "./variables.ts";

/** Builds an instruction. Returning false, before any effect, leaves it to the interpreter's handler. */
export type Rule = (builder: Builder, instruction: Instruction, walker: Walker) => boolean | void;

/** By the name of a form, or else of a family. */
const RULES: Record<string, Rule> = { ...VARIABLES, ...ARITHMETIC, ...ATTRIBUTES, ...CONTAINERS, ...CONTROL, ...CALLS };

/** These make no guess that could fail, or cannot be left to the handler. */
const ALWAYS_BUILT = ["Nop", "Move", "Drop", "Unbind", "Jump", "Loop", "ForNext", "Return", "Is", "JumpIfIs"];
/** These switch frames for good. */
const HANDED_OVER = ["Raise", "Reraise", "MakeGenerator", "Yield", "YieldFrom", "EndAsyncFor"];

function ruleFor(builder: Builder, { family, form, address }: Instruction): Rule | undefined {
  // Calls and polymorphic sites have a more general form of their own to try first.
  const abandoned =
    family === "Call" || form.endsWith("Polymorphic") ? builder.advice.hopeless : builder.advice.unreliable;
  if (abandoned.has(address) && !ALWAYS_BUILT.includes(family)) return undefined;
  return RULES[form] ?? RULES[`any${family}`];
}

export function hasOwnCode({ form, family }: Instruction): boolean {
  return family === "Call" ? form !== "CallNative" : (form in RULES && form !== "Binary") || family === "ForNext";
}

/** Whether an instruction's time is not mostly spent in the core's helpers, which compiling does not speed up. */
export function staysInCompiledCode(instruction: Instruction): boolean {
  return (
    hasOwnCode(instruction) && !/Dict|Contains|Known|Native|Generator|General|Class$|^Build/.test(instruction.form)
  );
}

/** A guess at whether an instruction's code will run no Python. */
export function needsNoFrame(builder: Builder, instruction: Instruction): boolean {
  const { family, form, isCold } = instruction;
  if ((isCold && !builder.advice.compilesColdCode) || HANDED_OVER.includes(family)) return true;
  if (family === "Call") return isLikelyLeaf(builder, instruction);
  if (family === "ForNext") return ["Range", "List", "Tuple", "Ascii"].includes(form.slice(family.length));
  return family !== "JumpIfContains" && !!ruleFor(builder, instruction);
}

function callHandler(walker: Walker, instruction: Instruction): void {
  const { builder } = walker;
  const { code } = builder.activation;
  const { fields, index, family } = instruction;
  builder.prepareToCall(code.registerCount);
  const next = builder.call("interpretOne", builder.frame, instruction.address);
  builder.forgetLoads();
  builder.state.mayInterrupt = true;
  for (const operand of writtenBy(instruction)) builder.state.registers[builder.indexOf(operand)] = IN_FRAME;
  const goesTo = (target: number) => builder.pure("i32.eq", next, code.instructions[target].address);
  if ((INSTRUCTIONS[family] as InstructionDeclaration).operands.target)
    walker.jump(fields.target, goesTo(fields.target));
  // Everything is in the frame, so this exit has nothing to write.
  const nodes = builder.within([], builder.state, () => [
    builder.add("return", Shape.Return, "void", [BigInt(LAYOUT.address.pending)]),
  ]);
  builder.add("guard", Shape.Guard, "void", [goesTo(index + 1)]).exit = { id: builder.nodeCount++, nodes };
}

export function buildInstruction(walker: Walker, instruction: Instruction): void {
  const { builder } = walker;
  const { index, family, fields } = instruction;
  const isStrayJump = fields.target <= index && !(index <= builder.activation.code.loops.get(fields.target)!);
  if (HANDED_OVER.includes(family) || isStrayJump) return walker.leave(Departure.Handover);
  if (instruction.isCold && !builder.advice.compilesColdCode) return walker.leave(Departure.Failure);
  const rule = ruleFor(builder, instruction);
  if (!rule || rule(builder, instruction, walker) === false) callHandler(walker, instruction);
}
