// Returning, yielding and awaiting.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { type Node, Type } from "../graph.ts";
import { Special, Word } from "../operations.ts";
import { owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import { wordField } from "../virtuals.ts";
import type { Rules } from "./dispatch.ts";
import { awaitInLine, isVirtualGenerator } from "./generators.ts";

const { types: TYPES, helper: HELPER } = LAYOUT;
/** Coroutines and async generators. */
const COROUTINE_FLAGS = 0x280;

function endWith(builder: Builder, result: Node): void {
  builder.add(Special.return, result);
  builder.isReachable = false;
}

function returnFromFunction(builder: Builder, source: number): void {
  const value = builder.value(source);
  const spare = builder.reserve([{ value, flag: builder.move(source).flag }]);
  builder.dropRange(0, builder.outermost.registerCount);
  builder.own(spare);
  endWith(builder, value);
}

/**
 * Leaves the frame as the interpreter would have it just after taking the value, for the core to pop or suspend.
 * Without `takesValue` the interpreter runs the instruction, and this is only a quicker way out than a site.
 */
function stopInFrame(builder: Builder, instruction: Instruction, takesValue = true): void {
  const { values } = builder.state;
  const { registerCount } = builder.outermost;
  for (let index = 0; index < registerCount; index++) {
    const value = builder.taggedVariable(values[index]);
    if (value !== values[index]) builder.set(index, value, Flag.Owned);
  }
  const result = takesValue ? builder.take(instruction.get("value")) : builder.long(LAYOUT.address.pending);
  for (let index = 0; index < registerCount; index++) {
    builder.own(index);
    builder.flush(index, true);
  }
  builder.put(builder.frame, LAYOUT.frame.pc, builder.word(instruction.address));
  endWith(builder, result);
}

export const ENDINGS: Rules = {
  Return(builder, instruction, walker) {
    if (walker.onReturn) walker.onReturn(instruction.get("value"));
    else if (builder.isFunction) returnFromFunction(builder, instruction.get("value"));
    else stopInFrame(builder, instruction);
  },
  Yield(builder, instruction, { consumer }) {
    if (consumer) consumer.onYield(instruction, builder.activation);
    else if (builder.isFunction || builder.activation.caller) builder.leave();
    else stopInFrame(builder, instruction);
  },
  GetYieldFromIterator(builder, instruction) {
    if (builder.level) builder.leave();
    builder.asType(builder.value(instruction.get("iterable")), TYPES.generator);
    builder.assign(instruction.get("destination"), builder.move(instruction.get("iterable")));
  },
  GetAwaitable(builder, instruction) {
    const source = instruction.get("value");
    const value = builder.read(source);
    if (!isVirtualGenerator(value)) {
      if (builder.level || builder.likelyType(value, instruction.get("valueType")) !== TYPES.coroutine) return false;
      const state = wordField(builder, builder.asType(value, TYPES.coroutine), LAYOUT.generator.state, Place.Volatile);
      builder.guard(builder.pure(Word.equal, state, LAYOUT.generator.created));
    }
    builder.assign(instruction.get("destination"), builder.move(source));
  },
  /** Only the awaiting of a coroutine or of an async generator's next item, which often finish at once. */
  YieldFrom(builder, instruction, walker) {
    const [sent, operand] = [instruction.get("value"), instruction.get("iterator")];
    const awaited = builder.read(operand);
    if (isVirtualGenerator(awaited)) return awaitInLine(walker, instruction);
    const { code } = builder.activation;
    const isItem = code.instructions[instruction.index - 2]?.family.name === "GetAsyncNext";
    const isSuited = !builder.level && builder.read(sent).number === LAYOUT.address.none && code.has(COROUTINE_FLAGS);
    if (!isSuited || (!isItem && builder.knownType(awaited) !== TYPES.coroutine))
      return builder.activation.caller || builder.level ? builder.leave() : stopInFrame(builder, instruction, false);
    builder.asType(awaited, isItem ? TYPES.sendStep : TYPES.coroutine);
    builder.prepareToCall();
    builder.callOut(isItem ? HELPER.awaitItem : HELPER.awaitCoroutine, awaited);
    builder.assign(sent, owned(builder.call(HELPER.takeDelegateResult, Type.Long, awaited)));
    builder.consume(operand | 1);
  },
};
