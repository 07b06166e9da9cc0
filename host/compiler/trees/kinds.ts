// The declarations of the nodes, in the form that walking a tree of any kind needs.
import { type Field, nodeKinds } from "../nodes.ts";

export type TreeNode = { kind: string } & Record<string, unknown>;

export interface Attribute {
  name: string;
  type: string;
  isList: boolean;
  /** Of a list, whether its items are. */
  isOptional: boolean;
}

function toAttribute([name, declared]: Field): Attribute {
  const type = declared.replace(/[?*]+$/, "");
  return { name, type, isList: declared.endsWith("*"), isOptional: declared.includes("?") };
}

/** The attributes of a kind are its fields and then its position. */
export const KINDS = nodeKinds().map(({ name, type, fields, position }) => ({
  name,
  type,
  fields: fields.map(toAttribute),
  attributes: [...fields, ...position].map(toAttribute),
}));

export const NUMBER_OF_KIND = new Map(KINDS.map(({ name }, number) => [name, number]));
