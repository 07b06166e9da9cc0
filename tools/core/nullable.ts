// Two ordinary uses of null that AssemblyScript's type checker gets wrong.
import type MagicString from "magic-string";
import ts from "typescript";
import { walk } from "./syntax.ts";

function testedNames(condition: ts.Expression): string[] {
  if (ts.isIdentifier(condition)) return [condition.text];
  const isConjunction =
    ts.isBinaryExpression(condition) && condition.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  return isConjunction ? [...testedNames(condition.left), ...testedNames(condition.right)] : [];
}

export function lowerNullable(file: ts.SourceFile, text: MagicString): void {
  walk(file, (node) => {
    if (ts.isForStatement(node) && node.condition && node.incrementor) {
      // `for (...; link; link = link.next)`: the condition does not narrow the step.
      const names = testedNames(node.condition);
      walk(node.incrementor, (each) => {
        if (!ts.isPropertyAccessExpression(each) || !names.includes(each.expression.getText())) return;
        text.appendLeft(each.expression.end, "!");
      });
    } else if (ts.isConditionalExpression(node) && node.whenTrue.kind === ts.SyntaxKind.NullKeyword) {
      // `test ? null : object` takes its type from the null.
      text.prependRight(node.getStart(), "!(").appendLeft(node.condition.end, ")");
      text.remove(node.whenTrue.getStart(), node.whenTrue.end).remove(node.colonToken.getStart(), node.colonToken.end);
      text.prependRight(node.whenFalse.getStart(), "(").appendLeft(node.end, ") : null");
    }
  });
}
