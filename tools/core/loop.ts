// Generates the interpreter's loop: one switch, into which each @fastPath function is pasted. `step` is the same switch
// without the loop, which compiled code calls for the instructions that it has no code of its own for.
import MagicString from "magic-string";
import ts from "typescript";
import { OPCODES } from "./instructions.ts";
import type { Project } from "./project.ts";
import { calleeName, decoratorsOf, SourceError, walk } from "./syntax.ts";

/** What a fast path's returns become, as statements, in the function that it is pasted into. */
interface Jumps {
  next(pc: string): string;
  transfer(pc: string): string;
  switchTo(frame: string, pc: string): string;
}

const IN_LOOP: Jumps = {
  next: (pc) => `pc = ${pc}; continue;`,
  transfer: (pc) => `pc = ${pc}; break;`,
  switchTo: (frame, pc) => `pc = ${pc}; frame = ${frame}; continue;`,
};
const IN_STEP: Jumps = {
  next: (pc) => `return ${pc};`,
  transfer: (pc) => `return ${pc};`,
  switchTo: (_, pc) => `return ${pc};`,
};

/** `decline` runs the generic handler. */
function paste(declaration: ts.FunctionDeclaration, form: string, decline: string, jumps: Jumps): string {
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
    let jump = jumps.next(value.getText());
    if (value.getText() === "DECLINE") jump = decline;
    else if (calleeName(value) === "transfer") jump = jumps.transfer(operands[0]);
    else if (calleeName(value) === "switchTo") jump = jumps.switchTo(operands[0], operands[1]);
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
  const cases = (jumps: Jumps): string[] =>
    OPCODES.map(({ name, family }) => {
      const generic = jumps.transfer(`run${family.name}(frame, changetype<${family.struct}>(pc))`);
      const fastPath = fastPaths.get(name);
      return `case Op.${name}: { ${fastPath ? paste(fastPath, name, generic, jumps) : generic} }`;
    });
  return [
    "export function interpret(frame: Frame, pc: usize): void {",
    "while (true) {",
    "switch (<u32>load<u16>(pc) & interrupts.mask) {",
    ...cases(IN_LOOP),
    "default: pc = serviceInterrupts(frame, pc);",
    "}",
    "if (!pc) return;",
    "frame = thread.frame;",
    "} }",
    "export function step(frame: Frame, pc: usize): Next {",
    "switch (<u32>load<u8>(pc)) {",
    ...cases(IN_STEP),
    "} return unreachable(); }",
  ].join("\n");
}
