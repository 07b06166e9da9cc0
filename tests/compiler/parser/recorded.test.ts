import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { codePoints, isStr, type ConstantValue } from "../../../host/compiler/constant.ts";
import { CompileError } from "../../../host/compiler/errors.ts";
import { parse, type ParseOptions } from "../../../host/compiler/parser/parse.ts";

// The trees are written as record.py writes them.

function dumpConstant(value: ConstantValue): string {
  if (isStr(value)) {
    const show = (point: number) =>
      point >= 32 && point < 127 ? String.fromCharCode(point) : `<${point.toString(16)}>`;
    return `'${codePoints(value).map(show).join("")}'`;
  }
  if (value instanceof Uint8Array) return `bytes:${Buffer.from(value).toString("hex")}`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number" && Number.isInteger(value)) return value.toFixed(1);
  if (typeof value !== "object" || value === null) return String(value);
  return value.kind === "complex" ? `${value.imag}j` : "Ellipsis";
}

function dump(node: unknown): string {
  if (Array.isArray(node)) return `[${node.map(dump).join(" ")}]`;
  if (node === null || typeof node !== "object") return String(node ?? "None");
  const { kind, string_kind, col_offset, end_lineno, end_col_offset, ...rest } = node as Record<string, unknown>;
  const holdsConstant = kind === "Constant" || kind === "MatchSingleton";
  const fields = Object.entries({ ...rest, kind: string_kind ?? null })
    .filter(([name]) => name !== "lineno" || col_offset === undefined)
    .filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0))
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([name, value]) => `${name}=${holdsConstant && name === "value" ? dumpConstant(value) : dump(value)}`);
  if (col_offset !== undefined) fields.push(`${rest.lineno}:${col_offset}-${end_lineno}:${end_col_offset}`);
  return fields.length > 0 ? `${kind}(${fields.join(" ")})` : String(kind);
}

function outcomeOf(source: string, options: ParseOptions): unknown {
  try {
    return dump(parse(source, options));
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return [error.type, error.message, error.lineno, error.offset, error.end_lineno, error.end_offset, error.text];
  }
}

const lines = readFileSync(new URL("recorded.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

test.each(lines.map((line) => JSON.parse(line)))("$group: $source", ({ source, options, outcome, warnings }) => {
  const warned: unknown[] = [];
  const actual = outcomeOf(source, {
    ...options,
    warn: ({ lineno, message }) => warned.push([lineno, message]),
    lookupCharacterName: (name) => (name === "BULLET" ? 0x2022 : null),
  });
  expect(actual).toEqual(outcome);
  expect(warned).toEqual(warnings);
});
