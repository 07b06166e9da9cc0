// Registers, cells and globals.
import { LAYOUT } from "../../generated/layout.ts";
import { type Builder, UNBOUND_FLOAT_BITS } from "../builder.ts";
import type { Node } from "../graph.ts";
import type { Input } from "../machine.ts";
import type { Rule } from "./dispatch.ts";

/** A field of the function that is being built, which for the outermost is found through its frame. */
function functionField(builder: Builder, width: "i32" | "i64", field: number): Node {
  const { code, base, caller } = builder.activation;
  const callee = caller
    ? builder.address(builder.valueAt(base + code.registerCount))
    : builder.load("i32", builder.frame, LAYOUT.frame.callee, "callee");
  return builder.load(width, callee, field, `function+${field}`);
}

/** Checks the versions that a namespace cache recorded. Gives the globals. */
function guardNamespace(builder: Builder): void {
  const { form, fields } = builder.instruction;
  const globals = functionField(builder, "i32", LAYOUT.function.globals);
  builder.guard(builder.pure("i32.eq", builder.load("i32", globals, LAYOUT.dict.version), fields.version));
  if (form.includes("Name")) {
    const namespace = builder.load("i32", builder.frame, LAYOUT.frame.namespace, "namespace");
    builder.guard(builder.pure("i32.eq", namespace, globals));
  }
  if (form.includes("Builtin")) {
    const builtins = builder.asType(functionField(builder, "i64", LAYOUT.function.builtins), LAYOUT.types.dict);
    builder.guard(builder.pure("i32.eq", builder.load("i32", builtins, LAYOUT.dict.version), fields.builtinsVersion));
  }
}

/** The value at an address inside a dict, with what is there now as its hint. */
export function loadFromDict(builder: Builder, address: number): Node {
  const value = builder.load("i64", address, 0, `dict${address}`);
  value.hint ??= builder.heap.word(address);
  return value;
}

/** Puts a source in a field, and releases what was there. */
export function replaceField(
  builder: Builder,
  base: Input,
  offset: number,
  place: string | undefined,
  source: number,
): void {
  builder.tagged(builder.read(source));
  const old = builder.load("i64", base, offset, place);
  builder.store(base, offset, builder.take(source), place);
  builder.release(old);
}

const loadGlobal: Rule = (builder, { fields }) => {
  guardNamespace(builder);
  builder.complete(fields.destination, loadFromDict(builder, fields.valueAddress), false);
};

const storeGlobal: Rule = (builder, { fields }) => {
  guardNamespace(builder);
  replaceField(builder, fields.valueAddress, 0, `dict${fields.valueAddress}`, fields.value);
};

export const VARIABLES: Record<string, Rule> = {
  Nop: () => {},
  Move: (builder, { fields }) => builder.assign(builder.indexOf(fields.destination), builder.move(fields.value)),
  Drop: (builder, { fields }) => builder.drop(builder.vacate(builder.indexOf(fields.temporary))),
  Unbind: (builder, { fields }) => builder.complete(fields.local, builder.constant(0), true),
  CheckBound(builder, { fields }) {
    const value = builder.read(fields.local);
    if (value.type === "i64") builder.guard(builder.pure("i64.ne", value, 0n));
    else builder.guard(builder.pure("i64.ne", builder.pure("i64.reinterpret_f64", value), UNBOUND_FLOAT_BITS));
  },
  LoadCell(builder, { fields }) {
    const value = builder.load(
      "i64",
      builder.asType(builder.read(fields.cell), LAYOUT.types.cell),
      LAYOUT.cell.contents,
    );
    builder.guard(builder.pure("i64.ne", value, 0n));
    builder.complete(fields.destination, value, false);
  },
  StoreCell(builder, { fields }) {
    const cell = builder.asType(builder.read(fields.cell), LAYOUT.types.cell);
    replaceField(builder, cell, LAYOUT.cell.contents, undefined, fields.value);
  },
  LoadGlobalCached: loadGlobal,
  LoadBuiltinCached: loadGlobal,
  LoadNameGlobal: loadGlobal,
  LoadNameBuiltin: loadGlobal,
  StoreGlobalCached: storeGlobal,
  StoreNameGlobal: storeGlobal,
};
