// Turns conditions that are computed as values into plain branches.
//
// `a && b`, and every inlined predicate, reach Wasm as a block that yields 0 or 1, which is then tested. Neither
// Binaryen nor V8 joins the two, so each costs a flag materialised, a jump and a second branch.
import { producerOf } from "./operands.ts";
import { Opcode } from "../../host/jit/opcodes.ts";
import { type Block, I32, type Instruction, isBlock, VOID, type WasmFunction, withIndex } from "./wasm-code.ts";

const branch = (opcode: number, target: Block): Instruction => ({ opcode, targets: [target] });

const isTrue = (constant: Instruction): boolean => constant.bytes!.some((byte) => byte & 0x7f);

/** Binaryen makes a `br_if` of `if (...) return false`, and drops the constant where that does not branch. */
function carriesConstant(body: Instruction[], index: number): boolean {
  if (body[index].opcode !== Opcode.BranchIf || body[index + 1]?.opcode !== Opcode.Drop) return false;
  return body[producerOf(body, index, 1)]?.opcode === Opcode.Word;
}

/** Whether every way out of a block that carries its value is its end, a plain `br`, or a `br_if` with a constant. */
function leavesOnlyByBranch(block: Block, body: Instruction[]): boolean {
  return body.every((each, index) => {
    if (isBlock(each)) return each.arms.every((arm) => leavesOnlyByBranch(block, arm));
    return each.opcode === Opcode.Branch || !each.targets?.includes(block) || carriesConstant(body, index);
  });
}

function isCondition(instruction: Instruction | undefined): instruction is Block {
  if (!instruction || !isBlock(instruction) || instruction.type !== I32 || instruction.opcode === Opcode.Loop)
    return false;
  return instruction.arms.every((arm) => leavesOnlyByBranch(instruction, arm));
}

/** Drops the negations at the end of `code`, and says whether their number was odd. */
function takeNegations(code: Instruction[]): boolean {
  let isOdd = false;
  for (; code.at(-1)?.opcode === Opcode.IsZero; code.pop()) isOdd = !isOdd;
  return isOdd;
}

/** Appends to `code`, which leaves a condition on the stack, a jump that is taken if its truth is `when`. */
function appendJump(code: Instruction[], target: Block, when: boolean): void {
  if (takeNegations(code)) when = !when;
  const last = code.at(-1);
  if (last?.opcode === Opcode.Word) {
    code.pop();
    if (isTrue(last) === when) code.push(branch(Opcode.Branch, target));
  } else if (isCondition(last)) {
    last.type = VOID;
    last.arms = last.arms.map((arm) => redirect(arm, last, target, when));
    for (const arm of last.arms) if (!endsAbruptly(arm)) appendJump(arm, target, when);
  } else {
    code.push(...(when ? [] : [{ opcode: Opcode.IsZero }]), branch(Opcode.BranchIf, target));
  }
}

function endsAbruptly(code: Instruction[]): boolean {
  return [Opcode.Unreachable, Opcode.Branch, Opcode.BranchTable, Opcode.Return].includes(code.at(-1)!.opcode);
}

/** Makes each `br` out of a condition do the jump itself first. */
function redirect(body: Instruction[], condition: Block, target: Block, when: boolean): Instruction[] {
  const code: Instruction[] = [];
  for (let index = 0; index < body.length; index++) {
    const each = body[index];
    if (isBlock(each)) {
      each.arms = each.arms.map((arm) => redirect(arm, condition, target, when));
    } else if (each.targets?.[0] === condition && each.opcode === Opcode.BranchIf) {
      const [constant] = code.splice(producerOf(code, code.length, 1), 1);
      if (isTrue(constant) === when) each.targets = [target];
      index++;
    } else if (each.targets?.[0] === condition) {
      appendJump(code, target, when);
      if (code.length && endsAbruptly(code)) continue;
    }
    code.push(each);
  }
  return code;
}

/** `if` on a condition becomes two blocks: leaving the inner one is the way to the `else` arm. */
function expandIf(code: Instruction[], test: Block, scratch: number): void {
  const isNegated = takeNegations(code);
  const inner: Block = { opcode: Opcode.Block, type: VOID, arms: [[]] };
  const condition = code.pop()!;
  if (condition.opcode === Opcode.If) {
    // Its own operand is already on the stack, outside the new blocks.
    code.push(withIndex(Opcode.Set, scratch));
    inner.arms[0].push(withIndex(Opcode.Get, scratch));
  }
  inner.arms[0].push(condition);
  appendJump(inner.arms[0], inner, isNegated);
  const [whenTrue, whenFalse = []] = test.arms;
  inner.arms[0].push(...whenTrue, branch(Opcode.Branch, test));
  code.push(Object.assign(test, { opcode: Opcode.Block, arms: [[inner, ...whenFalse]], isLikely: undefined }));
}

function thread(body: Instruction[], scratch: number): Instruction[] {
  const code: Instruction[] = [];
  for (const each of body) {
    const isOnCondition = isCondition(code.findLast(({ opcode }) => opcode !== Opcode.IsZero));
    const target = each.opcode === Opcode.BranchIf ? each.targets![0] : undefined;
    if (isOnCondition && target && (target.type === VOID || target.opcode === Opcode.Loop))
      appendJump(code, target, true);
    else if (isOnCondition && isBlock(each) && each.opcode === Opcode.If) expandIf(code, each, scratch);
    else code.push(each);
  }
  // Outer tests go first, since threading one brings the conditions inside it up against branches.
  for (const each of code) if (isBlock(each)) each.arms = each.arms.map((arm) => thread(arm, scratch));
  return code;
}

export function threadJumps({ body, locals }: WasmFunction): void {
  body.arms = [thread(body.arms[0], locals.push(I32) - 1)];
}
