// Generates, from the instruction set, the core's opcodes, instruction structs and generic handlers.
//
// For an instruction X the core supplies `executeX`, whose parameters are named after the operands that it wants, or
// `frame` and `instruction`. The generated `runX` reads those, calls it, releases what was consumed and stores the
// result. The core may also supply `finishX` to replace those last steps (0 if it raises), and `specializeX`.
import type ts from "typescript";
import {
  FORMS,
  INSTRUCTION_NAMES,
  type InstructionDeclaration,
  INSTRUCTIONS,
  type OperandKind,
} from "../../host/compiler/bytecode/instructions.ts";
import type { Project } from "./project.ts";
import { returning } from "./signatures.ts";
import { capitalized, SourceError } from "./syntax.ts";

/** The two kinds of list come last. */
const KINDS: OperandKind[] = [
  ...(["destination", "result", "source", "optional", "register", "pair", "name", "code", "keywords"] as const),
  ...(["integer", "target", "sources", "destinations"] as const),
];
const FIELD_TYPES: Partial<Record<OperandKind, string>> = {
  name: "PyStr",
  code: "PyCode",
  keywords: "Keywords",
  integer: "i32",
};

const isList = (kind: OperandKind): boolean => kind === "sources" || kind === "destinations";

export class Family {
  readonly operands: [string, OperandKind][];
  readonly declaration: InstructionDeclaration;
  readonly struct: string;

  constructor(readonly name: keyof typeof INSTRUCTIONS) {
    this.declaration = INSTRUCTIONS[name];
    this.operands = Object.entries(this.declaration.operands);
    this.struct = `${name}Instruction`;
  }

  get hasList(): boolean {
    return this.operands.some(([, kind]) => isList(kind));
  }

  get fields(): string[] {
    return [
      ...this.operands
        .filter(([, kind]) => !isList(kind))
        .map(([name, kind]) => `${name}: ${FIELD_TYPES[kind] ?? "u32"};`),
      ...(this.declaration.cache ?? []).map((name) => `${name}: u32;`),
      ...(this.hasList ? ["count: i32;"] : []),
    ];
  }

  get structSource(): string {
    const end = `this.address + offsetof<${this.struct}>()`;
    const accessors = this.hasList
      ? [
          `@inline get list(): usize { return ${end}; }`,
          "@inline item(index: i32): u32 { return load<u32>(this.list + (index << 2)); }",
          "@inline get following(): Next { return this.list + (this.count << 2); }",
        ]
      : [`@inline get following(): Next { return ${end}; }`];
    return `@unmanaged export class ${this.struct} extends Instruction {\n${[...this.fields, ...accessors].join("\n")}\n}`;
  }

  private call(handler: ts.FunctionDeclaration): string {
    const operands = handler.parameters.map((parameter) => {
      const name = parameter.name.getText();
      const kind = this.declaration.operands[name];
      if (name === "frame" || name === "instruction") return name;
      if (kind === "source" || kind === "optional") return `read(frame, instruction.${name})`;
      if (kind === "register") return `readRegister(frame, instruction.${name})`;
      if (kind === "sources") return "gatherSources(frame, instruction.list, instruction.count)";
      if (kind || name === "count") return `instruction.${name}`;
      throw new SourceError(parameter, `${this.name} has no operand called ${name}`);
    });
    return `${handler.name!.text}(${operands.join(", ")})`;
  }

  private get finishing(): string {
    const steps = this.operands.map(([name, kind]) => {
      if (kind === "sources") return "consumeSources(frame, instruction.list, instruction.count); ";
      return kind === "source" || kind === "optional" ? `consumeSource(frame, instruction.${name}); ` : "";
    });
    const writers: Record<string, string> = { destination: "write", result: "writeResult", pair: "writePair" };
    const { destination, target, expected } = this.declaration.operands;
    if (destination) steps.push(`${writers[destination]}(frame, instruction.destination, result);`);
    else if (!target) steps.push("release(result);");
    else
      steps.push(`if (<i32>(result == True) == ${expected ? "instruction.expected" : 0}) return instruction.target;`);
    return `${steps.join("")} return instruction.following;`;
  }

  /** What the instruction does when it is due to specialise. */
  private adapting(specialize: ts.FunctionDeclaration | undefined): string {
    const steps = this.operands
      .filter(([name]) => this.declaration.cache?.includes(`${name}Type`))
      .map(([name, kind]) => {
        const value = `read(frame, instruction.${name})`;
        return `instruction.${name}Type = ${kind === "optional" ? `!${value} ? 0 : ` : ""}observedType(${value});`;
      });
    if (specialize) steps.push(`${this.call(specialize)};`);
    return steps.length ? `if (isDueToSpecialize(instruction)) { ${steps.join(" ")} } ` : "";
  }

  /** `handleX` is `executeX` for compiled code, which has no frame to give it. Also gives its entry in the layout. */
  compiledHandler(project: Project): [source: string, description: string] | undefined {
    const execute = project.exports.get(`execute${this.name}`) as ts.FunctionDeclaration | undefined;
    const names = execute?.parameters.map(({ name }) => name.getText()) ?? [];
    if (!execute || names.includes("frame") || names.includes("instruction")) return undefined;
    const parameters = execute.parameters.map((each) => each.getText()).join(", ");
    const operands = names.join(", ");
    return [
      `@inline function defer${this.name}(${parameters}): Deferred { ${returning(execute, `execute${this.name}(${operands})`)} }\n` +
        `function handle${this.name}(${parameters}): Owned { return outcomeOf(begin(defer${this.name}(${operands}))); }`,
      `text.add("${this.name}: [").addInteger(handle${this.name}.index).add(", '${names.join("', '")}'], ");`,
    ];
  }

  /** Also says whether there is a `finishX`. */
  handlers(project: Project): [string, boolean] {
    const { name, struct } = this;
    const find = (prefix: string): ts.FunctionDeclaration | undefined => project.exports.get(prefix + name) as never;
    const [execute, specialize] = [find("execute"), find("specialize")];
    const parameters = `frame: Frame, instruction: ${struct}`;
    const run = (body: string): string =>
      `export function run${name}(${parameters}): Next { frame.pc = instruction.address; ${body} }`;
    if (!execute) return [run(`return divert(raise(NotImplementedError, "the instruction ${name}"));`), false];
    if (execute.type?.getText() === "Next") return [run(`return ${this.call(execute)};`), !!find("finish")];
    const own = !find("finish");
    const source = [
      own ? `@inline function complete${name}(${parameters}, result: Owned): Next { ${this.finishing} }` : "",
      own
        ? `export function finish${name}(${parameters}, result: Owned): Next { return complete${name}(frame, instruction, result); }`
        : "",
      `@inline function evaluate${name}(${parameters}): Deferred { ${returning(execute, this.call(execute))} }`,
      run(
        this.adapting(specialize) +
          `const result = begin(evaluate${name}(frame, instruction)); if (!result || result == PENDING) return divert(result); ` +
          (own
            ? `return complete${name}(frame, instruction, result);`
            : `const next = finish${name}(frame, instruction, result); return next ? next : divert(0);`),
      ),
    ];
    return [source.join("\n"), true];
  }
}

const FAMILIES = INSTRUCTION_NAMES.map((name) => new Family(name));

export const OPCODES = FORMS.map(({ name, family }) => ({ name, family: FAMILIES[INSTRUCTION_NAMES.indexOf(family)] }));

function table(name: string, value: (family: Family) => number, result = "u32"): string {
  const values = OPCODES.map(({ family }) => value(family));
  return [
    `const ${name}Table = memory.data<u32>([${values.join(", ")}]);`,
    `@inline export function ${name}(opcode: u32): ${result} { return <${result}>load<u32>(${name}Table + (opcode << 2)); }`,
  ].join("\n");
}

export function instructionsSource(project: Project): string {
  const handlers = FAMILIES.map((family) => family.handlers(project));
  const finishes = FAMILIES.filter((_, index) => handlers[index][1]).map(
    ({ name, struct }) => `case Op.${name}: return finish${name}(frame, changetype<${struct}>(frame.pc), result);`,
  );
  const compiled = FAMILIES.map((family) => family.compiledHandler(project)).filter((each) => each !== undefined);
  const packKinds = ({ operands }: Family): number =>
    operands.reduce((word, [, kind], index) => word + (KINDS.indexOf(kind) + 1) * 16 ** index, 0);
  return [
    `export const enum Op { ${OPCODES.map(({ name }) => name).join(", ")} }`,
    `export const enum OperandKind { End, ${KINDS.map(capitalized).join(", ")} }`,
    `export const OPCODE_NAMES = "${OPCODES.map(({ name }) => name).join(" ")}";`,
    `export const OPERAND_NAMES = "${FAMILIES.map(({ operands }) => operands.map((each) => each.join(":")).join()).join(" ")}";`,
    table("operandKindsOf", packKinds),
    table("fixedSizeOf", ({ fields }) => 4 + fields.length * 4),
    table("hasOperandList", ({ hasList }) => Number(hasList), "bool"),
    table("genericFormOf", (family) => FAMILIES.indexOf(family)),
    ...FAMILIES.map((family) => family.structSource),
    ...handlers.map(([source]) => source),
    ...compiled.map(([source]) => source),
    'export function describeHandlers(text: StringBuilder): void { text.add("handlers: { ");',
    ...compiled.map(([, description]) => description),
    'text.add("},"); }',
    "export function finishInstruction(frame: Frame, result: Owned): Next {",
    `switch (genericFormOf(changetype<Instruction>(frame.pc).opcode)) {\n${finishes.join("\n")}\n}`,
    "return unreachable(); }",
  ].join("\n");
}
