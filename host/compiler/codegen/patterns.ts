// The `match` statement. Names are bound only once a whole pattern has matched, so the parts that it has taken out
// stay in temporaries until then, and a failure drops as many of them as exist at that point.

import type * as ast from "../ast.ts";
import { borrowed, consumed, indexOf, lend, Op, type Source } from "../bytecode/code.ts";
import type { ConstantValue } from "../constant.ts";
import { errorAt } from "../errors.ts";
import { binaryOperator, evaluate, evaluateInto } from "./expressions.ts";
import { ANYWHERE, type Label } from "./builder.ts";
import { jumpIf, jumpIfCompared } from "./conditions.ts";
import { buildTuple } from "./displays.ts";
import { equalityKey } from "./fold.ts";
import { storeName } from "./names.ts";
import { statements } from "./statements.ts";
import type { Unit } from "./unit.ts";
import { representConstant } from "./unparse.ts";

export function matchStatement(unit: Unit, node: ast.Match): void {
  const subject = unit.top;
  const end = unit.newLabel();
  evaluateInto(unit, node.subject, ANYWHERE);
  node.cases.forEach(({ pattern, guard, body }, index) => {
    unit.top = subject + 1;
    const attempt = new Attempt(unit, guard !== null || index === node.cases.length - 1);
    attempt.match(pattern, subject);
    attempt.succeed((name, value) => storeName(unit, pattern, name, value));
    unit.top = subject + 1;
    if (guard !== null) jumpIf(unit, guard, false, attempt.failure(0));
    unit.drop(consumed(subject), guard ?? pattern);
    unit.top = subject;
    statements(unit, body);
    unit.jump(end);
    attempt.placeFailures(pattern);
  });
  unit.drop(consumed(subject), node.cases.at(-1)!.pattern);
  unit.place(end);
}

/** An f-string is not a literal, even if it has no fields. */
function literalOf(unit: Unit, node: ast.Expression, source: Source): ConstantValue | undefined {
  return node.kind === "JoinedStr" ? undefined : unit.valueOf(source);
}

function isWildcard(node: ast.Pattern): boolean {
  return (node.kind === "MatchStar" || (node.kind === "MatchAs" && node.pattern === null)) && node.name === null;
}

/** One case, or one alternative of an or-pattern. */
class Attempt {
  /** The temporaries that hold parts of the subject. */
  private readonly held: number[] = [];
  /** Indexed by how many of them exist. */
  private readonly failures: (Label | undefined)[] = [];
  private readonly captures = new Map<string, number>();

  constructor(
    private readonly unit: Unit,
    private mayBeIrrefutable: boolean,
  ) {}

  failure(heldCount = this.held.length): Label {
    return (this.failures[heldCount] ??= this.unit.newLabel());
  }

  placeFailures(position: ast.Position): void {
    for (let count = this.failures.length - 1; count >= 0; count--) {
      this.unit.place(this.failure(count));
      if (count > 0) this.unit.drop(consumed(this.held[count - 1]), position);
    }
  }

  /** Hands each capture to `bind`, and releases all the temporaries. */
  succeed(bind: (name: string, value: Source) => void): void {
    const lastUses = new Map(Array.from(this.captures, ([name, register]) => [register, name]));
    const unused = new Set(this.held);
    for (const [name, register] of this.captures) {
      bind(name, lastUses.get(register) === name && unused.delete(register) ? consumed(register) : borrowed(register));
    }
    for (const register of [...unused].reverse()) this.unit.drop(consumed(register));
  }

  match(node: ast.Pattern, subject: number): void {
    const { unit } = this;
    const mark = unit.top;
    switch (node.kind) {
      case "MatchValue": {
        const value = evaluate(unit, node.value);
        if (node.value.kind !== "Attribute" && literalOf(unit, node.value, value) === undefined) {
          throw errorAt(node, "patterns may only match literals and attribute lookups");
        }
        return this.require(node, "Eq", borrowed(subject), value, mark);
      }
      case "MatchSingleton":
        return this.require(node, "Is", borrowed(subject), unit.constant(node.value), mark);
      case "MatchAs":
        if (node.pattern !== null) {
          this.match(node.pattern, subject);
        } else if (!this.mayBeIrrefutable) {
          const what = node.name === null ? "wildcard" : `name capture '${node.name}'`;
          throw errorAt(node, `${what} makes remaining patterns unreachable`);
        }
        return this.capture(node, node.name, subject);
      case "MatchStar":
        return this.capture(node, node.name, subject);
      case "MatchSequence":
        return this.sequence(node, subject);
      case "MatchMapping":
        return this.mapping(node, subject);
      case "MatchClass":
        return this.instance(node, subject);
      case "MatchOr":
        return this.alternatives(node, subject);
    }
  }

  private matchPart(node: ast.Pattern, part: number): void {
    const { mayBeIrrefutable } = this;
    this.mayBeIrrefutable = true;
    this.match(node, part);
    this.mayBeIrrefutable = mayBeIrrefutable;
  }

  private capture(position: ast.Position, name: string | null, register: number): void {
    if (name === null) return;
    if (this.captures.has(name)) throw errorAt(position, `multiple assignments to name '${name}' in pattern`);
    this.captures.set(name, register);
  }

  private hold(value: Source): number {
    this.held.push(indexOf(value));
    return indexOf(value);
  }

  private require(node: ast.Pattern, operator: ast.CompareOperator, left: Source, right: Source, mark: number): void {
    jumpIfCompared(this.unit, node, operator, left, right, false, this.failure());
    this.unit.top = mark;
  }

  private inspect(node: ast.Pattern, opcode: number, subject: number): Source {
    return this.unit.produce(node, opcode, this.unit.top, ANYWHERE, [borrowed(subject)]);
  }

  /** Fails unless the subject passes `test` and has `length` items, or at least as many. */
  private requireShape(node: ast.Pattern, subject: number, test: number, operator: "Eq" | "GtE", length: number): void {
    const { unit } = this;
    const mark = unit.top;
    unit.emit(node, Op.JumpIf, [this.failure(), this.inspect(node, test, subject), 0]);
    unit.top = mark;
    if (operator === "GtE" && length === 0) return;
    this.require(node, operator, this.inspect(node, Op.GetLength, subject), unit.constant(BigInt(length)), mark);
  }

  private matchItems(node: ast.Pattern, items: number, patterns: readonly ast.Pattern[], star = -1): void {
    const { unit } = this;
    if (patterns.every(isWildcard)) return;
    const parts = patterns.map(() => this.hold(consumed(unit.top++)));
    if (star < 0) unit.emit(node, Op.Unpack, [borrowed(items), ...parts]);
    else unit.emit(node, Op.UnpackStar, [borrowed(items), star, ...parts]);
    patterns.forEach((pattern, index) => this.matchPart(pattern, parts[index]));
  }

  private sequence(node: ast.MatchSequence, subject: number): void {
    const { unit } = this;
    const { patterns } = node;
    const star = patterns.findIndex(({ kind }) => kind === "MatchStar");
    if (star !== patterns.findLastIndex(({ kind }) => kind === "MatchStar")) {
      throw errorAt(node, "multiple starred names in sequence pattern");
    }
    this.requireShape(node, subject, Op.IsSequence, star < 0 ? "Eq" : "GtE", patterns.length - (star < 0 ? 0 : 1));
    if (star < 0 || !isWildcard(patterns[star])) return this.matchItems(node, subject, patterns, star);

    // `*_` may stand for a great many items, so only the others are fetched.
    patterns.forEach((pattern, index) => {
      if (isWildcard(pattern)) return;
      const mark = unit.top;
      let key = unit.constant(BigInt(index < star ? index : patterns.length - index));
      if (index > star) {
        key = unit.produce(node, Op.Binary, mark, ANYWHERE, [
          this.inspect(node, Op.GetLength, subject),
          key,
          binaryOperator("Sub"),
        ]);
      }
      this.matchPart(pattern, this.hold(unit.produce(node, Op.LoadItem, mark, ANYWHERE, [borrowed(subject), key])));
    });
  }

  private mapping(node: ast.MatchMapping, subject: number): void {
    const { unit } = this;
    this.requireShape(node, subject, Op.IsMapping, "GtE", node.keys.length);
    if (node.keys.length === 0 && node.rest === null) return;

    const mark = unit.top;
    const seen = new Set<string>();
    const items = node.keys.map((key) => {
      const source = evaluate(unit, key);
      const value = literalOf(unit, key, source);
      if (value === undefined) {
        if (key.kind === "Attribute") return source;
        throw errorAt(node, "mapping pattern keys may only match literals and attribute lookups");
      }
      if (seen.has(equalityKey(value))) {
        throw errorAt(node, `mapping pattern checks duplicate key (${representConstant(value)})`);
      }
      seen.add(equalityKey(value));
      return source;
    });
    const keys = buildTuple(unit, node, mark, items);
    if (keys === consumed(mark)) this.hold(keys);
    const values = this.hold(unit.produce(node, Op.MatchKeys, unit.top, ANYWHERE, [borrowed(subject), lend(keys)]));
    this.require(node, "IsNot", borrowed(values), unit.constant(null), unit.top);
    this.matchItems(node, values, node.patterns);
    if (node.rest === null) return;
    const rest = unit.callIntrinsic(node, unit.top, ANYWHERE, "mapping_rest", [borrowed(subject), lend(keys)]);
    this.capture(node, node.rest, this.hold(rest));
  }

  private instance(node: ast.MatchClass, subject: number): void {
    const { unit } = this;
    const seen = new Set<string>();
    node.kwd_attrs.forEach((name, index) => {
      if (seen.has(name)) throw errorAt(node.kwd_patterns[index], `attribute name repeated in class pattern: ${name}`);
      seen.add(name);
    });
    const mark = unit.top;
    const patterns = [...node.patterns, ...node.kwd_patterns];
    const operands = [borrowed(subject), evaluate(unit, node.cls), node.patterns.length, unit.keywords(node.kwd_attrs)];
    const attributes = unit.produce(node, Op.MatchClass, mark, ANYWHERE, operands);
    if (patterns.every(isWildcard)) return this.require(node, "IsNot", attributes, unit.constant(null), mark);
    this.require(node, "IsNot", borrowed(this.hold(attributes)), unit.constant(null), unit.top);
    this.matchItems(node, mark, patterns);
  }

  private alternatives(node: ast.MatchOr, subject: number): void {
    const { unit } = this;
    const end = unit.newLabel();
    // Every alternative leaves its captures in the same temporaries, below its own.
    const slots = new Map(capturedNames(node).map((name) => [name, unit.top++]));
    const mark = unit.top;
    node.patterns.forEach((pattern, index) => {
      const attempt = new Attempt(unit, this.mayBeIrrefutable && index === node.patterns.length - 1);
      attempt.match(pattern, subject);
      if (attempt.captures.size !== slots.size || [...slots.keys()].some((name) => !attempt.captures.has(name))) {
        throw errorAt(node, "alternative patterns bind different names");
      }
      attempt.succeed((name, value) => unit.move(pattern, slots.get(name)!, value));
      unit.jump(end, pattern);
      attempt.placeFailures(pattern);
      unit.top = mark;
    });
    unit.jump(this.failure(), node);
    unit.place(end);
    for (const [name, slot] of slots) this.capture(node, name, this.hold(consumed(slot)));
  }
}

function capturedNames(node: ast.Pattern | null): string[] {
  switch (node?.kind) {
    case "MatchAs":
      return capturedNames(node.pattern).concat(node.name ?? []);
    case "MatchStar":
      return node.name === null ? [] : [node.name];
    case "MatchSequence":
      return node.patterns.flatMap(capturedNames);
    case "MatchMapping":
      return node.patterns.flatMap(capturedNames).concat(node.rest ?? []);
    case "MatchClass":
      return [...node.patterns, ...node.kwd_patterns].flatMap(capturedNames);
    case "MatchOr":
      return capturedNames(node.patterns[0]);
    default:
      return [];
  }
}
