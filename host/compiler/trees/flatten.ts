// Turns a tree into the steps from which the core makes Python's nodes.
import type { Root } from "../ast.ts";
import { ByteWriter } from "../bytecode/writer.ts";
import type { ConstantValue } from "../constant.ts";
import { tick } from "../meter.ts";
import { KINDS, NUMBER_OF_KIND, type TreeNode } from "./kinds.ts";

/** In the order of BuildStep in assembly/modules/syntax.ts. A step is one of these, with an operand above it. */
const Step = { Value: 0, List: 1, Node: 2, Integer: 3 };
const MAX_OPERAND = 2 ** 29;
/** Far more than any program has, and far less than would harm what walks the tree. */
const MAX_DEPTH = 20_000;

/** The steps and the values that they refer to. */
export function flattenTree(root: Root): [steps: Uint8Array, values: ConstantValue[]] {
  // Parents are written first and last children before first ones, and then the whole is reversed.
  const steps: number[] = [];
  const indexes = new Map<ConstantValue, number>();
  const values: ConstantValue[] = [];
  const items: unknown[] = [root];
  const types = ["mod"];
  const depths = [0];

  function addValue(value: ConstantValue): void {
    // A map does not tell the two zeros apart.
    let index = value === 0 ? undefined : indexes.get(value);
    if (index === undefined) indexes.set(value, (index = values.push(value) - 1));
    steps.push((index << 2) | Step.Value);
  }

  function addLater(item: unknown, type: string, depth: number): void {
    items.push(item);
    types.push(type);
    depths.push(depth);
  }

  while (items.length > 0) {
    tick(1, 8);
    const item = items.pop();
    const type = types.pop()!;
    const depth = depths.pop()!;
    if (item === null || type === "identifier" || type === "string" || type === "constant") {
      addValue(item as ConstantValue);
    } else if (typeof item === "number") {
      if (item >= 0 && item < MAX_OPERAND) steps.push((item << 2) | Step.Integer);
      else addValue(BigInt(item));
    } else if (typeof item === "string") {
      steps.push((NUMBER_OF_KIND.get(item)! << 2) | Step.Node);
    } else if (type === "list") {
      const [list, itemType] = item as [unknown[], string];
      steps.push((list.length << 2) | Step.List);
      for (const each of list) addLater(each, itemType, depth);
    } else {
      if (depth > MAX_DEPTH) throw new RangeError("the tree is too deep for the stack");
      const node = item as TreeNode;
      const number = NUMBER_OF_KIND.get(node.kind)!;
      steps.push((number << 2) | Step.Node);
      for (const { name, type, isList } of KINDS[number].attributes) {
        addLater(isList ? [node[name], type] : node[name], isList ? "list" : type, depth + 1);
      }
    }
  }
  const writer = new ByteWriter();
  for (const step of steps.reverse()) writer.int32(step);
  return [writer.take(), values];
}
