// Generates the interpreter's loop: one switch, into which each @fastPath function is pasted.
import MagicString from "magic-string";
import ts from "typescript";
import { OPCODES } from "./instructions.ts";
import type { Project } from "./project.ts";
import { calleeName, decoratorsOf, SourceError, walk } from "./syntax.ts";

/** Goes on wherever a function outside the loop says. */
const transfer = (pc: string): string => `pc = ${pc}; break;`;

/** `decline` runs the generic handler. */
function paste(declaration: ts.FunctionDeclaration, form: string, decline: string): string {
  const body = declaration.body!;
  const text = new MagicString(body.getText());
  const edit = (start: number, end: number, replacement: string): void =>
    void text.overwrite(start - body.getStart(), end - body.getStart(), replacement);
  walk(body, (node) => {
    if (ts.isIdentifier(node) && node.text === "form") edit(node.getStart(), node.end, `Op.${form}`);
    if (!ts.isReturnStatement(node)) return;
    if (ts.findAncestor(node, (each) => ts.isIterationStatement(each, false) || ts.isSwitchStatement(each))) {
      throw new SourceError(node, "a fast path cannot return from inside a loop or a switch");
    }
    const value = node.expression!;
    const operands = ts.isCallExpression(value) ? value.arguments.map((each) => each.getText()) : [];
    let jump = `pc = ${value.getText()}; continue;`;
    if (value.getText() === "DECLINE") jump = decline;
    else if (calleeName(value) === "transfer") jump = transfer(operands[0]);
    else if (calleeName(value) === "switchTo") jump = `pc = ${operands[1]}; frame = ${operands[0]}; continue;`;
    edit(node.getStart(), node.end, `{ ${jump} }`);
    return false;
  });
  return `const instruction = changetype<${declaration.parameters[1].type!.getText()}>(pc); ${text.toString()}`;
}

export function loopSource(project: Project): string {
  const fastPaths = new Map<string, ts.FunctionDeclaration>();
  for (const declaration of [...project.files.values()].flatMap((file) =>
    file.statements.filter(ts.isFunctionDeclaration),
  )) {
    const forms = decoratorsOf(declaration).find(({ name }) => name === "fastPath")?.operands ?? [];
    for (const form of forms) fastPaths.set(form.getText().replace("Op.", ""), declaration);
  }
  const cases = OPCODES.map(({ name, family }) => {
    const generic = transfer(`run${family.name}(frame, changetype<${family.struct}>(pc))`);
    const fastPath = fastPaths.get(name);
    return `case Op.${name}: { ${fastPath ? paste(fastPath, name, generic) : generic} }`;
  });
  return [
    "export function interpret(frame: Frame, pc: usize): void {",
    "while (true) {",
    "switch (<u32>load<u16>(pc) & interrupts.mask) {",
    ...cases,
    "default: pc = serviceInterrupts(frame, pc);",
    "}",
    "if (!pc) return;",
    "frame = thread.frame;",
    "} }",
  ].join("\n");
}
