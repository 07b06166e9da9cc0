// Turns string literals into static PyStr objects, templates into StringBuilder calls, and folds the other
// compile-time forms of assembly/object/declarations.ts.
import type MagicString from "magic-string";
import ts from "typescript";
import type { StaticData } from "./static-data.ts";
import { calleeName, decoratorsOf, SourceError, walk } from "./syntax.ts";

const TEMPLATE_CONVERSIONS: Record<string, string> = { showRepr: "addRepr", showStr: "addStr", showType: "addType" };

/** Gives the names that the new text needs, which spares parsing it to find them. */
export function lowerLiterals(file: ts.SourceFile, text: MagicString, data: StaticData): Set<string> {
  const introduced = new Set<string>();
  const string = (value: string): string => {
    introduced.add("PyStr");
    return `changetype<PyStr>(${data.string(value)})`;
  };
  const add = (value: string): string => (value ? `.add(${string(value)})` : "");
  const replace = (node: ts.Node, replacement: string): false => {
    text.overwrite(node.getStart(), node.end, replacement + "\n".repeat(node.getText().split("\n").length - 1));
    return false;
  };

  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isDecorator(node)) return false;
    if (calleeName(node) === "offsetof") return false;
    if (ts.isStringLiteralLike(node)) return replace(node, string(node.text));
    if (ts.isTemplateExpression(node)) {
      introduced.add("newBuilder");
      let before: ts.TemplateLiteralLikeNode = node.head;
      for (const span of node.templateSpans) {
        const conversion = TEMPLATE_CONVERSIONS[calleeName(span.expression) ?? ""];
        replace(
          before,
          `${before === node.head ? "newBuilder()" : ")"}${add(before.text)}.${conversion ?? "addPart"}(`,
        );
        before = span.literal;
      }
      replace(before, `)${add(before.text)}.finish()`);
    } else if (calleeName(node) === "char") {
      const [operand] = (node as ts.CallExpression).arguments;
      if (!ts.isStringLiteral(operand) || [...operand.text].length !== 1) {
        throw new SourceError(node, "char() takes a literal of one character");
      }
      return replace(node, String(operand.text.codePointAt(0)));
    } else if (calleeName(node) === "staticData") {
      const struct = (node as ts.CallExpression).typeArguments![0].getText();
      return replace(node, `changetype<${struct}>(memory.data(<i32>offsetof<${struct}>(), 8))`);
    } else if (ts.isVariableStatement(node) && node.parent === file) {
      if (!(node.declarationList.flags & ts.NodeFlags.Const)) {
        throw new SourceError(node, "a memory image misses Wasm globals: keep mutable state in staticData<T>()");
      }
      // Compiled on first use, a constant does not care in which order files import each other.
      if (!decoratorsOf(node).length) text.prependRight(node.getStart(), "@lazy ");
    }
  });
  return introduced;
}
