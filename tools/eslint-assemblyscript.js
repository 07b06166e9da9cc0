// ESLint's syntax tree leaves out the decorators of functions. This plug-in tells the rule on unused names what they
// mean: a function that one registers is used, and so are the converters of its parameters and each name among
// a decorator's arguments.
import ts from "typescript";

const REGISTERING = new Set([
  ...["method", "classMethod", "staticMethod", "getter", "setter"],
  ...["slot", "moduleSetup", "fastPath"],
]);

function create({ sourceCode }) {
  return {
    FunctionDeclaration(node) {
      const markUsed = (name) => sourceCode.markVariableAsUsed(name, node.parent);
      const markNames = (part) => void (ts.isIdentifier(part) ? markUsed(part.text) : part.forEachChild(markNames));
      const { modifiers = [], parameters } = sourceCode.parserServices.esTreeNodeToTSNodeMap.get(node);
      for (const { expression } of modifiers.filter(ts.isDecorator)) {
        const isCall = ts.isCallExpression(expression);
        if (isCall) expression.arguments.forEach(markNames);
        if (!REGISTERING.has((isCall ? expression.expression : expression).getText())) continue;
        markUsed(node.id.name);
        for (const { type } of parameters) markUsed(`to${type?.getText()}`);
      }
    },
  };
}

export default { rules: { "decorator-uses": { create } } };
