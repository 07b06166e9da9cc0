import type { Root, Statement } from "../ast.ts";
import { CodeFlag } from "../bytecode/code.ts";
import { isStr, type StrConstant } from "../constant.ts";
import { errorAt } from "../errors.ts";

const FEATURES = new Map<string, number>([
  ["nested_scopes", 0],
  ["generators", 0],
  ["division", 0],
  ["absolute_import", 0],
  ["with_statement", 0],
  ["print_function", 0],
  ["unicode_literals", 0],
  ["generator_stop", 0],
  ["barry_as_FLUFL", CodeFlag.FutureBarry],
  ["annotations", CodeFlag.FutureAnnotations],
]);

export interface Futures {
  flags: number;
  /** The `from __future__` imports that stand where they may. */
  statements: Set<Statement>;
}

export function docstringOf(body: readonly Statement[]): StrConstant | null {
  const first = body.at(0);
  return first?.kind === "Expr" && first.value.kind === "Constant" && isStr(first.value.value)
    ? first.value.value
    : null;
}

export function findFutures(root: Root): Futures {
  const futures: Futures = { flags: 0, statements: new Set() };
  if (root.kind !== "Module" && root.kind !== "Interactive") return futures;
  for (let index = docstringOf(root.body) === null ? 0 : 1; index < root.body.length; index++) {
    const statement = root.body[index];
    if (statement.kind !== "ImportFrom" || statement.level !== 0 || statement.module !== "__future__") break;
    for (const alias of statement.names) {
      const flag = FEATURES.get(alias.name);
      if (alias.name === "braces") throw errorAt(alias, "not a chance");
      if (flag === undefined) throw errorAt(alias, `future feature ${alias.name} is not defined`);
      futures.flags |= flag;
    }
    futures.statements.add(statement);
  }
  return futures;
}
