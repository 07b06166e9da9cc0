import type * as ast from "../ast.ts";
import { expression } from "./expressions.ts";
import type { Parser, Rule } from "./parser.ts";
import { describe } from "./targets.ts";

export function identifier(parser: Parser): string | null {
  return parser.accept("NAME")?.text ?? null;
}

function dottedName(parser: Parser): string | null {
  let name = identifier(parser);
  if (name === null) return null;
  for (let part; (part = parser.after(".", identifier)) !== null;) name += `.${part}`;
  return name;
}

function aliases(parser: Parser, nameRule: Rule<string>): ast.Alias[] | null {
  if (parser.diagnosing && parser.at("NEWLINE") && parser.previous.type === "import") {
    throw parser.errorFrom("Expected one or more names after 'import'", parser.peek());
  }
  return parser.separated(() => {
    const start = parser.index;
    const name = nameRule(parser);
    if (name === null) return null;
    parser.diagnose(diagnoseAlias);
    return parser.finish(start, { kind: "alias", name, asname: parser.after("as", identifier) });
  });
}

function diagnoseAlias(parser: Parser): void {
  if (!parser.accept("as") || ([",", ")", ";", "NEWLINE"] as const).some((type) => parser.atNameBefore(type))) return;
  const target = expression(parser);
  if (target) throw parser.error(`cannot use ${describe(target)} as import target`, target);
}

function diagnoseReversedImport(parser: Parser): void {
  const keyword = parser.advance();
  if (parser.separated(dottedName) && parser.after("from", dottedName)) {
    throw parser.errorFrom("Did you mean to use 'from ... import ...' instead?", keyword);
  }
}

export function importStatement(parser: Parser): ast.Import | null {
  parser.diagnose(diagnoseReversedImport);
  const start = parser.index++;
  const names = aliases(parser, dottedName);
  return names ? parser.finish(start, { kind: "Import", names }) : parser.fail(start);
}

export function importFromStatement(parser: Parser): ast.ImportFrom | null {
  const start = parser.index++;
  let level = 0;
  while (parser.atAny(".", "...")) level += parser.advance().text.length;
  const module = dottedName(parser);
  const names = (module !== null || level > 0) && parser.accept("import") && importedNames(parser);
  if (!names) return parser.fail(start);
  if (level === 0 && module === "__future__" && names.some(({ name }) => name === "barry_as_FLUFL")) {
    parser.tokenizer.barryAsFlufl = true;
  }
  return parser.finish(start, { kind: "ImportFrom", module, names, level });
}

function importedNames(parser: Parser): ast.Alias[] | null {
  if (parser.accept("*")) return [parser.finish(parser.index - 1, { kind: "alias", name: "*", asname: null })];
  const opening = parser.accept("(");
  const names = aliases(parser, identifier);
  if (!names) return null;
  const comma = parser.accept(",");
  if (opening) return parser.accept(")") && names;
  if (comma && parser.diagnosing && parser.at("NEWLINE")) {
    throw parser.errorAtToken("trailing comma not allowed without surrounding parentheses");
  }
  return comma ? null : names;
}
