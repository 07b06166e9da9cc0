// The declarations of the nodes, in the form that walking a tree of any kind needs.
import type { AnyNode } from "../ast.ts";
import { tick } from "../meter.ts";
import { type Field, nodeKinds, NODES } from "../nodes.ts";

export type TreeNode = { kind: string } & Record<string, unknown>;

export interface Attribute {
  name: string;
  type: string;
  isList: boolean;
  /** It holds names, strings or constants. */
  isValue: boolean;
  /** Of a list, whether its items are. */
  isOptional: boolean;
}

function toAttribute([name, declared]: Field): Attribute {
  const type = declared.replace(/[?*]+$/, "");
  const isValue = type === "identifier" || type === "string" || type === "constant";
  return { name, type, isList: declared.endsWith("*"), isValue, isOptional: declared.includes("?") };
}

export const KINDS = nodeKinds().map(({ name, type, fields, position }) => ({
  name,
  type,
  fields: fields.map(toAttribute),
  position: position.map(toAttribute),
  /** The fields that hold nodes. */
  children: fields.map(toAttribute).filter((field) => field.type in NODES),
}));

export const NUMBER_OF_KIND = new Map(KINDS.map(({ name }, number) => [name, number]));

/** Puts what `replace` gives in the place of each child of a node, in the order of the fields. */
export function mapChildren(parent: AnyNode, replace: (child: AnyNode, field: string) => AnyNode): void {
  tick(4);
  const node = parent as unknown as TreeNode;
  const { children } = KINDS[NUMBER_OF_KIND.get(node.kind)!];
  for (let index = 0; index < children.length; index++) {
    const { name, isList } = children[index];
    const content = node[name];
    if (isList) node[name] = (content as (AnyNode | null)[]).map((child) => child && replace(child, name));
    else if (content !== null) node[name] = replace(content as AnyNode, name);
  }
}
