// Reads the tree that `_syntax_trees.py` wrote as one list: each node's kind, its position and then its fields.
// A script can forge that list, so every item is checked against the declarations.
import type { Root } from "../ast.ts";
import { type ConstantValue, ELLIPSIS, strFromCodePoints } from "../constant.ts";
import { CompileError } from "../errors.ts";
import { tick } from "../meter.ts";
import { ENUMERATIONS } from "../nodes.ts";
import { type Attribute, KINDS, type TreeNode } from "./kinds.ts";

const LIST_NAMES: Record<string, string | undefined> = { expr: "expression", stmt: "statement" };

/** About what the engine needs for an item once it is in the tree. */
const ITEM_SIZE = 24;

function malformed(): CompileError {
  return new CompileError("ValueError", "the flattened syntax tree is malformed");
}

/** What the host would not tell apart from another value comes as a tuple of its type's name and its parts. */
function readConstant(item: unknown): ConstantValue {
  tick(1, ITEM_SIZE);
  if (typeof item === "number") return BigInt(item);
  if (!Array.isArray(item)) return (item ?? null) as ConstantValue;
  const [kind, ...parts] = item as unknown[];
  tick(parts.length, parts.length);
  if (kind === "float") return Number(parts[0]);
  if (kind === "complex") return { kind, real: Number(parts[0]), imag: Number(parts[1]) };
  if (kind === "ellipsis") return ELLIPSIS;
  if (kind === "str") return strFromCodePoints(parts as number[]);
  if (kind === "tuple" || kind === "frozenset") return { kind, items: parts.map(readConstant) };
  throw malformed();
}

export function readTree(items: readonly unknown[]): Root {
  const pending: (() => void)[] = [];
  let position = 0;

  function next(): unknown {
    tick(1, ITEM_SIZE);
    if (position >= items.length) throw malformed();
    return items[position++];
  }

  function integer(item: unknown): number {
    if (typeof item !== "number" || (item | 0) !== item) throw malformed();
    return item;
  }

  /** A node comes back with its position, and its fields are left pending. */
  function value(type: string): unknown {
    const item = next();
    if (type === "constant") return readConstant(item);
    if (type === "int") return integer(item ?? 0);
    if (item === null) return null;
    if (type === "identifier" || type === "string") {
      if (typeof item !== "string") throw malformed();
      return item;
    }
    const kind = KINDS.at(integer(item));
    if (kind?.type !== type) throw malformed();
    if (type in ENUMERATIONS) return kind.name;
    const node: TreeNode = { kind: kind.name };
    for (const { name } of kind.position) node[name] = integer(next());
    for (const field of kind.fields.toReversed()) pending.push(() => readField(node, field));
    return node;
  }

  function readField(node: TreeNode, field: Attribute): void {
    if (field.isList) return readItems((node[field.name] = []), field, integer(next()));
    node[field.name] = value(field.type);
    if (node[field.name] === null && !field.isOptional && field.type !== "constant") {
      throw new CompileError("ValueError", `field '${field.name}' is required for ${node.kind}`);
    }
  }

  function readItems(list: unknown[], field: Attribute, count: number): void {
    if (list.length >= count) return;
    pending.push(() => readItems(list, field, count));
    const item = value(field.type);
    if (item === null && !field.isOptional) {
      throw new CompileError("ValueError", `None disallowed in ${LIST_NAMES[field.type] ?? field.type} list`);
    }
    list.push(item);
  }

  const root = value("mod");
  if (root === null) throw malformed();
  while (pending.length > 0) pending.pop()!();
  return root as Root;
}
