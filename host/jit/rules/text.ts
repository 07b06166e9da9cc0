// F-strings, and tests of single characters.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import { Long, Tag, Word } from "../operations.ts";
import { Flag } from "../state.ts";
import type { Rules } from "./dispatch.ts";

const { types: TYPES, helper: HELPER } = LAYOUT;

/** Whether a character, which must be below `limit`, is one of some codes. */
export function isAmongCharacters(builder: Builder, character: Node, codes: number[], limit: 128 | 256): Node {
  builder.guard(builder.pure(Word.below, character, limit));
  const masks = Array<bigint>(limit / 64).fill(0n);
  for (const code of codes) masks[code >> 6] |= 1n << BigInt(code & 63);
  const mask = masks
    .map((each) => builder.long(each))
    .reduceRight((above, each, index) =>
      builder.select(builder.pure(Word.below, character, index * 64 + 64), each, above),
    );
  return builder.pure(Tag.isInt, builder.pure(Long.shiftRight, mask, builder.pure(Word.widen, character)));
}

export const TEXT: Rules = {
  Format(builder, instruction) {
    const [destination, source] = [instruction.get("destination"), instruction.get("value")];
    const value = builder.read(source);
    const isBare = builder.read(instruction.get("specification")) === builder.nothing && !instruction.get("conversion");
    const type = isBare && !builder.level && builder.likelyType(value, instruction.get("valueType"));
    if (type === TYPES.str) return builder.complete(destination, builder.asType(value, type), Flag.Borrowed, source);
    if (type !== TYPES.int) return false;
    const text = builder.callLeaf(HELPER.formatTaggedInt, builder.asInt(value));
    builder.complete(destination, builder.learn(text, TYPES.str), Flag.Owned, source);
  },
  BuildString(builder, instruction) {
    const { list } = instruction;
    const parts = list.map((source) => builder.value(source));
    const text = builder.callLeaf(HELPER.buildString, builder.putAbove(0, parts), builder.word(list.length));
    builder.complete(instruction.get("destination"), builder.learn(text, TYPES.str), Flag.Owned, ...list);
  },
};
