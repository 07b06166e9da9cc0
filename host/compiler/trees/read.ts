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
  // Triples of a node, one of its fields, and how many of that field's items are left, or -1 if it is not begun.
  // Once a list is begun, it stands in the node's place.
  const pending: unknown[] = [];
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

  const number = (): number => integer(next());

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
    const kind = KINDS[integer(item)] as (typeof KINDS)[number] | undefined;
    if (kind?.type !== type) throw malformed();
    if (type in ENUMERATIONS) return kind.name;
    const { name, fields } = kind;
    const node: TreeNode =
      kind.position.length > 0
        ? { kind: name, lineno: number(), col_offset: number(), end_lineno: number(), end_col_offset: number() }
        : { kind: name };
    for (let index = fields.length - 1; index >= 0; index--) pending.push(node, fields[index], -1);
    return node;
  }

  function readField(node: TreeNode, field: Attribute): void {
    const content = (node[field.name] = field.isList ? [] : value(field.type));
    if (field.isList) pending.push(content, field, Math.max(number(), 0));
    else if (content === null && !field.isOptional && field.type !== "constant") {
      throw new CompileError("ValueError", `field '${field.name}' is required for ${node.kind}`);
    }
  }

  function readItem(list: unknown[], field: Attribute, left: number): void {
    if (left > 1) pending.push(list, field, left - 1);
    const item = value(field.type);
    if (item === null && !field.isOptional) {
      throw new CompileError("ValueError", `None disallowed in ${LIST_NAMES[field.type] ?? field.type} list`);
    }
    list.push(item);
  }

  const root = value("mod");
  if (root === null) throw malformed();
  while (pending.length > 0) {
    const left = pending.pop() as number;
    const field = pending.pop() as Attribute;
    const owner = pending.pop();
    if (left < 0) readField(owner as TreeNode, field);
    else if (left > 0) readItem(owner as unknown[], field, left);
  }
  return root as Root;
}
