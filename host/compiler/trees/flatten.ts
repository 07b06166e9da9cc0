// Turns a tree into the steps from which the core makes Python's nodes.
import type { Position, Root } from "../ast.ts";
import type { ConstantValue } from "../constant.ts";
import { tick } from "../meter.ts";
import { KINDS, NUMBER_OF_KIND, type TreeNode } from "./kinds.ts";

/** In the order of BuildStep in assembly/modules/syntax.ts. A step is one of these, with an operand above it. */
const enum Step {
  Value,
  List,
  Node,
  Integer,
}
const enum Form {
  Node,
  Value,
  List,
}
const MAX_OPERAND = 2 ** 29;
/** Far more than any program has, and far less than would harm what walks the tree. */
const MAX_DEPTH = 20_000;

/** Making a buffer takes longer than flattening a small tree. */
const scratch = new Int32Array(4096);

/** The steps, which the next call may overwrite, and the values that they refer to. */
export function flattenTree(root: Root): [steps: Uint8Array, values: ConstantValue[]] {
  // Parents are written first and last children before first ones, and then the whole is reversed.
  const steps: number[] = [];
  const indexes = new Map<ConstantValue, number>();
  const values: ConstantValue[] = [];
  // Triples of an item, how to read it, and its depth.
  const pending: unknown[] = [root, Form.Node, 0];

  function addValue(value: ConstantValue): void {
    // A map does not tell the two zeros apart.
    let index = value === 0 ? undefined : indexes.get(value);
    if (index === undefined) indexes.set(value, (index = values.push(value) - 1));
    steps.push((index << 2) | Step.Value);
  }

  function addInteger(integer: number | null): void {
    if (integer !== null && integer >= 0 && integer < MAX_OPERAND) steps.push((integer << 2) | Step.Integer);
    else addValue(integer === null ? null : BigInt(integer));
  }

  for (let top = pending.length; top > 0;) {
    const depth = pending[--top] as number;
    const form = pending[--top] as Form;
    const item = pending[--top];
    if (form & Form.List) {
      const list = item as unknown[];
      tick(1 + list.length, 32 * list.length);
      steps.push((list.length << 2) | Step.List);
      for (let index = 0; index < list.length; index++) {
        pending[top++] = list[index];
        pending[top++] = form ^ Form.List;
        pending[top++] = depth;
      }
    } else if (item === null || form === Form.Value) {
      addValue(item as ConstantValue);
    } else if (typeof item === "number") {
      addInteger(item);
    } else if (typeof item === "string") {
      steps.push((NUMBER_OF_KIND.get(item)! << 2) | Step.Node);
    } else {
      if (depth > MAX_DEPTH) throw new RangeError("the tree is too deep for the stack");
      tick(8, 64);
      const node = item as TreeNode;
      const number = NUMBER_OF_KIND.get(node.kind)!;
      steps.push((number << 2) | Step.Node);
      const { fields, position } = KINDS[number];
      if (position.length > 0) {
        const { lineno, col_offset, end_lineno, end_col_offset } = item as Position;
        addInteger(end_col_offset);
        addInteger(end_lineno);
        addInteger(col_offset);
        addInteger(lineno);
      }
      for (let index = 0; index < fields.length; index++) {
        const field = fields[index];
        pending[top++] = node[field.name];
        pending[top++] = (field.isValue ? Form.Value : Form.Node) | (field.isList ? Form.List : 0);
        pending[top++] = depth + 1;
      }
    }
  }
  const words = steps.length <= scratch.length ? scratch : new Int32Array(steps.length);
  words.set(steps.reverse());
  return [new Uint8Array(words.buffer, 0, 4 * steps.length), values];
}
