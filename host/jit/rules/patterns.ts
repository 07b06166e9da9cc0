// The tests that `match` makes of its subject.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import type { Node } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Word } from "../operations.ts";
import { borrowed } from "../registers.ts";
import { attributePlace, Flag, Place } from "../state.ts";
import { longField, makeTuple, wordField } from "../virtuals.ts";
import { lengthOf } from "./containers.ts";
import { buildGenerally, type Rule, type Rules } from "./dispatch.ts";
import { fromWord } from "./integers.ts";
import { isInstance } from "./intrinsics.ts";
import { present } from "./variables.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER } = LAYOUT;

/** The names of the attributes that a class pattern takes, if they are in order. */
function attributeNames({ heap }: Builder, instruction: Instruction, type: number): number[] | undefined {
  const count = instruction.get("positionalCount");
  const declared = count ? heap.ask(HELPER.findMatchArguments, type) : ADDRESS.emptyTuple;
  if (!declared || declared & 3 || heap.typeOf(declared) !== TYPES.tuple) return undefined;
  const positional = heap.items(declared).slice(0, count);
  const names = [...positional, ...heap.items(instruction.get("keywords"))];
  const areStrings = names.every((name) => !(name & 3) && heap.typeOf(name) === TYPES.str);
  return positional.length === count && areStrings && new Set(names).size === names.length ? names : undefined;
}

/** For a subject of just the pattern's class, with the shape that its instances usually have. */
function loadAttributes(builder: Builder, subject: Node, type: number, names: number[]): Node[] | undefined {
  const { heap } = builder;
  const entries = names.map((name) => {
    const entry = heap.ask(HELPER.describeUsualLoad, type, name);
    return entry ? [4, 8, 12].map((offset) => heap.word(entry + offset)) : undefined;
  });
  if (!entries.every((entry) => entry !== undefined)) return undefined;
  return entries.map(([guardOffset, guard, offset]) => {
    builder.asType(subject, type);
    if (guardOffset !== LAYOUT.object.type)
      builder.guard(builder.pure(Word.equal, wordField(builder, subject, guardOffset, Place.Shape), guard));
    return present(builder, longField(builder, subject, offset, attributePlace(offset)));
  });
}

/** Takes the jump that follows as well, so that the tuple of attributes can stay virtual. */
const matchClass: Rule = (builder, instruction, walker) => {
  const [destination, sources] = [instruction.get("destination"), instruction.sources];
  const [subject, pattern] = sources.map((source) => builder.read(source));
  const next = builder.activation.code.instructions[instruction.index + 1];
  const none = builder.constant(ADDRESS.none);
  const isTested =
    next.family.name === "JumpIfIs" &&
    next.get("left") === destination &&
    next.get("expected") &&
    builder.read(next.get("right")) === none;
  const type = isTested && isNumber(pattern) && pattern.kind === TYPES.type ? builder.findClass(pattern.number) : 0;
  if (!type) return false;
  walker.jump(next.target, builder.not(isInstance(builder, subject, pattern)), () =>
    builder.complete(destination, none, Flag.Owned, ...sources),
  );
  if (!builder.isReachable) return;
  const names = attributeNames(builder, instruction, type);
  const values = names && (!builder.level || !names.length) ? loadAttributes(builder, subject, type, names) : undefined;
  if (!values) return buildGenerally(builder, instruction, walker);
  builder.complete(
    destination,
    values.length ? makeTuple(builder, values.map(borrowed)) : builder.constant(ADDRESS.emptyTuple),
    Flag.Owned,
    ...sources,
  );
};

const onKnownType =
  (find: (builder: Builder, subject: Node, type: number) => Node | undefined): Rule =>
  (builder, instruction) => {
    const subject = builder.read(instruction.get("subject"));
    const type = builder.knownType(subject);
    const result = type && find(builder, subject, type);
    return !!result && builder.complete(instruction.get("destination"), result, Flag.Owned, instruction.get("subject"));
  };

export const PATTERNS: Rules = {
  MatchClass: matchClass,
  IsSequence: onKnownType((builder, _, type) =>
    type < ADDRESS.heap
      ? builder.boolean(builder.word(Number(builder.heap.hasFlag(type, LAYOUT.flag.sequence))))
      : undefined,
  ),
  GetLength: onKnownType((builder, subject, type) =>
    type === TYPES.tuple || type === TYPES.list ? fromWord(builder, lengthOf(builder, subject)) : undefined,
  ),
};
