// f-strings, t-strings and docstrings.

import type * as ast from "../ast.ts";
import { NOTHING, Op, type Source } from "../bytecode/code.ts";
import { CONVERSIONS } from "../bytecode/instructions.ts";
import { codePoints, concatenateStrs, isStr, type StrConstant, strFromCodePoints } from "../constant.ts";
import { ANYWHERE, type Target } from "./builder.ts";
import { CHUNK_SIZE, constantNode, display } from "./displays.ts";
import { evaluate } from "./expressions.ts";
import { tupleOf } from "./fold.ts";
import type { Unit } from "./unit.ts";

function conversionOf(node: ast.FormattedValue | ast.Interpolation): string {
  return node.conversion < 0 ? "" : String.fromCharCode(node.conversion);
}

export function formattedValue(unit: Unit, node: ast.FormattedValue, target: Target): Source {
  const mark = unit.top;
  let value = evaluate(unit, node.value);
  let conversion = (CONVERSIONS as readonly string[]).indexOf(conversionOf(node));
  const { format_spec } = node;
  if (
    conversion > 0 &&
    format_spec?.kind === "JoinedStr" &&
    format_spec.values.some(({ kind }) => kind !== "Constant")
  ) {
    // The conversion runs before the fields of the specification do.
    value = unit.produce(node, Op.Format, mark, ANYWHERE, [value, NOTHING, conversion]);
    conversion = 0;
  }
  const specification = format_spec === null ? NOTHING : evaluate(unit, format_spec);
  return unit.produce(node, Op.Format, mark, target, [value, specification, conversion]);
}

export function joinedString(
  unit: Unit,
  position: ast.Position,
  pieces: readonly ast.Expression[],
  target: Target,
): Source {
  if (pieces.length === 0) return unit.constant("");
  if (pieces.length === 1) return evaluate(unit, pieces[0], target);
  const mark = unit.top;
  if (pieces.length <= CHUNK_SIZE) {
    const items = pieces.map((piece) => evaluate(unit, piece));
    return unit.produce(position, Op.BuildString, mark, target, items);
  }
  const join = unit.produce(position, Op.LoadAttribute, mark, ANYWHERE, [unit.constant(""), unit.addConstant("join")]);
  return unit.call(position, mark, target, join, [display(unit, position, "List", pieces, ANYWHERE)]);
}

/** The pieces of the f-string that does what `"%s and %r" % (a, b)` does, or null if there is none. */
export function percentFormat({ left, right }: ast.BinOp): ast.Expression[] | null {
  if (left.kind !== "Constant" || typeof left.value !== "string" || right.kind !== "Tuple") return null;
  const pieces: ast.Expression[] = [];
  let used = 0;
  for (const match of left.value.matchAll(/((?:[^%]+|%%))|%([-+ #0]*)(\d{0,2})(?:\.(\d{0,2}))?([sra])|%/g)) {
    const [, text, flags, width, precision, conversion] = match as (string | undefined)[];
    if (text !== undefined) {
      pieces.push(constantNode(left, text === "%%" ? "%" : text));
      continue;
    }
    const value = right.elts.at(used++);
    if (conversion === undefined || value === undefined || value.kind === "Starred") return null;
    const alignment = width && !flags!.includes("-") ? ">" : "";
    const specification = `${alignment}${width}${precision === undefined ? "" : `.${Number(precision)}`}`;
    pieces.push({
      ...constantNode(value, null),
      kind: "FormattedValue",
      value,
      conversion: conversion.charCodeAt(0),
      format_spec: specification === "" ? null : constantNode(value, specification),
    });
  }
  return used === right.elts.length ? pieces : null;
}

export function interpolation(unit: Unit, node: ast.Interpolation): Source {
  return unit.callIntrinsic(node, unit.top, ANYWHERE, "build_interpolation", [
    evaluate(unit, node.value),
    unit.constant(node.str),
    unit.constant(conversionOf(node) || null),
    node.format_spec === null ? unit.constant("") : evaluate(unit, node.format_spec),
  ]);
}

export function templateString(unit: Unit, node: ast.TemplateStr, target: Target): Source {
  const mark = unit.top;
  const strings: StrConstant[] = [""];
  const fields: ast.Expression[] = [];
  for (const piece of node.values) {
    if (piece.kind === "Constant" && isStr(piece.value)) {
      strings.push(concatenateStrs([strings.pop()!, piece.value]));
    } else {
      fields.push(piece);
      strings.push("");
    }
  }
  const items = [unit.constant(tupleOf(strings)), display(unit, node, "Tuple", fields, ANYWHERE)];
  return unit.callIntrinsic(node, mark, target, "build_template", items);
}

/** Expands tabs, and removes the first line's indentation and the margin that the other lines share. */
export function cleanDocstring(docstring: StrConstant): StrConstant {
  if (typeof docstring !== "string") {
    // A NUL after each lone high surrogate keeps it from pairing, and is taken out again below.
    const apart = codePoints(docstring).map(
      (point) => String.fromCodePoint(point) + (point >> 10 === 0x36 ? "\0" : ""),
    );
    const points = codePoints(cleanDocstring(apart.join("")));
    return strFromCodePoints(points.filter((_, index) => points[index - 1] >> 10 !== 0x36));
  }
  const [first, ...rest] = (docstring.includes("\t") ? expandTabs(docstring) : docstring).split("\n");
  let margin = Infinity;
  for (const line of rest) {
    const indentation = line.search(/[^ ]/);
    if (indentation >= 0) margin = Math.min(margin, indentation);
  }
  if (margin === Infinity) margin = 0;
  return [first.replace(/^ +/, ""), ...rest.map((line) => line.slice(margin))].join("\n");
}

function expandTabs(text: string): string {
  let column = 0;
  return Array.from(text, (character) => {
    const width = character === "\t" ? 8 - (column % 8) : 1;
    column = character === "\n" || character === "\r" ? 0 : column + width;
    return character === "\t" ? " ".repeat(width) : character;
  }).join("");
}
