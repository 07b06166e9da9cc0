// Expands the declarations of types, modules, methods, attributes and slots into entry points and boot code.
import type MagicString from "magic-string";
import ts from "typescript";
import type { Project } from "./project.ts";
import { type NativeKind, returning, Signature, unchecked } from "./signatures.ts";
import type { StaticData } from "./static-data.ts";
import { clearFields, ownedFields, visitFields } from "./structs.ts";
import { calleeName, type Decorator, decoratorsOf, docstringOf, snakeCase, SourceError, walk } from "./syntax.ts";

const COMPILER_DECORATORS = ["inline", "lazy", "unmanaged", "operator", "external", "final"];
const VECTOR_SLOTS = ["Slot.Call", "Slot.Construct", "Slot.Initialize"];

/** Each file contributes a function to each stage, and assembly/boot calls them stage by stage. */
export const STAGES = ["defineTypes", "defineMembers", "visitRoots"] as const;
export type Stage = (typeof STAGES)[number];

const quoted = (text: string | undefined): string => (text === undefined ? "null" : JSON.stringify(text));

export class Declarations {
  readonly stages: Record<Stage, string[]> = { defineTypes: [], defineMembers: [], visitRoots: [] };
  private serial = 0;
  private readonly entryCounts = new Map<string, number>();

  constructor(
    private readonly file: ts.SourceFile,
    private readonly text: MagicString,
    private readonly project: Project,
    private readonly data: StaticData,
  ) {
    for (const statement of file.statements) {
      if (ts.isVariableStatement(statement)) this.constant(statement);
    }
    walk(file, (node) => {
      if (!ts.isFunctionDeclaration(node) && !ts.isPropertyDeclaration(node)) return !ts.isBlock(node);
      for (const decorator of decoratorsOf(node)) {
        if (COMPILER_DECORATORS.includes(decorator.name)) continue;
        text.overwrite(decorator.node.getStart(), decorator.node.end, decorator.node.getText().replace(/[^\n]/g, " "));
        if (ts.isPropertyDeclaration(node)) this.member(node, decorator);
        else this.native(node, decorator);
      }
      if (ts.isFunctionDeclaration(node)) this.pasteIntoEntry(node);
      return false;
    });
  }

  /** Appends a function, and returns an expression for its table index. */
  private emit(stem: string, source: (name: string) => string): string {
    const name = `${stem}$${this.serial++}`;
    this.entryCounts.set(stem, (this.entryCounts.get(stem) ?? 0) + 1);
    this.text.append(`\n${source(name)}`);
    return `${name}.index`;
  }

  /** A native that only its one entry point calls is pasted there, however large it is. */
  private pasteIntoEntry(declaration: ts.FunctionDeclaration): void {
    const own = declaration.name!.text;
    const isPlaced = decoratorsOf(declaration).some(({ name }) => name === "inline" || name === "cold");
    const isExported = declaration.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);
    if (this.entryCounts.get(own) !== 1 || isPlaced || isExported) return;
    if (this.file.text.split(new RegExp(`(?<![\\w.])${own}(?:\\(|\\.index)`)).length > 2) return;
    const keyword = declaration.getChildren().find(({ kind }) => kind === ts.SyntaxKind.FunctionKeyword)!;
    this.text.prependRight(keyword.getStart(), "@inline ");
  }

  private constant(statement: ts.VariableStatement): void {
    const { name, initializer } = statement.declarationList.declarations[0];
    const call = initializer as ts.CallExpression;
    const docstring = quoted(docstringOf(statement));
    const replace = (struct: string, size: string): void => {
      const lines = "\n".repeat(call.getText().split("\n").length - 1);
      this.text.overwrite(call.getStart(), call.end, `changetype<${struct}>(memory.data(<i32>${size}, 8))${lines}`);
    };
    if (calleeName(call) === "defineType") {
      replace("PyType", "TYPE_SIZE");
      this.type(name.getText(), call, docstring);
    } else if (calleeName(call) === "defineModule") {
      replace("ModuleDefinition", "offsetof<ModuleDefinition>()");
      this.stages.defineTypes.push(`registerModule(${name.getText()}, ${call.arguments[0].getText()}, ${docstring});`);
    } else if (calleeName(call) === "staticData") {
      const fields = ownedFields(call.typeArguments![0].getText(), call, this.project);
      if (fields.length) this.stages.visitRoots.push(visitFields(name.getText(), fields));
    }
  }

  private type(constant: string, call: ts.CallExpression, docstring: string): void {
    const struct = call.typeArguments![0].getText();
    const [name, flags = "0", base = "objectType"] = call.arguments.map((each) => each.getText());
    const declaration = this.project.resolve(struct, this.file) as ts.ClassDeclaration;
    const fields = ownedFields(struct, call, this.project);
    const extra = (method: string): string => (this.hasMethod(declaration, method) ? `self.${method}(); ` : "");
    const visits = visitFields("self", fields) + extra("visitContents");
    const clears = extra("clearContents") + clearFields(struct, fields);
    const once = (stem: string, body: string): string => {
      const key = `${stem}$${struct}`;
      if (!body) return "0";
      const source = (each: string): string => `function ${each}(self: ${struct}): void { ${body}}`;
      if (!this.emitted.has(key)) this.emitted.set(key, this.emit(key, source));
      return this.emitted.get(key)!;
    };
    const layout = `offsetof<${struct}>(), ${once("traverse", visits)}, ${once("clear", clears)}`;
    this.stages.defineTypes.push(`registerType(${constant}, ${name}, ${docstring}, ${flags}, ${base}, ${layout});`);
  }

  private readonly emitted = new Map<string, string>();

  private hasMethod(struct: ts.ClassDeclaration, method: string): boolean {
    if (struct.members.some(({ name }) => name?.getText() === method)) return true;
    const base = struct.heritageClauses?.[0].types[0].getText();
    return !!base && this.hasMethod(this.project.resolve(base, struct.getSourceFile()) as ts.ClassDeclaration, method);
  }

  /** The types or modules that a decorator names. Without any: the type of `self`, or else the file's module. */
  private owners({ node, operands }: Decorator, struct: string | undefined): string[] {
    const named = operands.filter(ts.isIdentifier).map(({ text }) => text);
    if (named.length) return named;
    const isHere = (module: string): boolean => {
      return this.project.resolve(module, this.file)?.parent === this.file;
    };
    const owner = struct
      ? this.project.typeOfStruct(struct, this.file)?.constant
      : [...this.project.modules].find(isHere);
    if (!owner) throw new SourceError(node, "name the type or module that this belongs to");
    return [owner];
  }

  private member(field: ts.PropertyDeclaration, decorator: Decorator): void {
    if (!["member", "mutableMember"].includes(decorator.name)) throw new SourceError(field, "unknown decorator");
    const struct = (field.parent as ts.ClassDeclaration).name!.text;
    const name = quoted(decorator.operands.find(ts.isStringLiteral)?.text ?? snakeCase(field.name.getText()));
    const type = field.type!.getText();
    const offset = `offsetof<${struct}>("${field.name.getText()}")`;
    const kinds: Record<string, string> = { Owned: "Value", bool: "Bool", i32: "Int32", u32: "Int32", f64: "Double" };
    const kind = kinds[type] ?? (type === "i64" ? "Int64" : "Object");
    const mutable = decorator.name === "mutableMember";
    if (mutable && kind === "Object") throw new SourceError(field, "a mutable member that holds objects must be Owned");
    for (const owner of this.owners(decorator, struct)) {
      const docstring = quoted(docstringOf(field));
      this.stages.defineMembers.push(
        `registerMember(${owner}, ${name}, ${docstring}, MemberKind.${kind}, ${offset}, ${mutable});`,
      );
    }
  }

  private native(declaration: ts.FunctionDeclaration, decorator: Decorator): void {
    if (["keywords", "keywordOnly", "signature", "fastPath", "cold"].includes(decorator.name)) return;
    const own = declaration.name!.text;
    const [first] = declaration.parameters;
    const owners = this.owners(decorator, first?.name.getText() === "self" ? first.type?.getText() : undefined);
    const names = decorator.operands.filter(ts.isStringLiteral).map(({ text }) => text);
    const [name = snakeCase(own)] = names;
    const boot = this.stages.defineMembers;
    const operate = (call = returning(declaration, `${own}(${this.slotOperands(declaration)})`)): string =>
      this.emit(own, (each) => `function ${each}($0: Value, $1: Value, $2: Value, $slot: Slot): Deferred { ${call} }`);

    switch (decorator.name) {
      case "method":
      case "classMethod":
      case "staticMethod": {
        const kindFor = (owner: string) =>
          (this.project.modules.has(owner) ? "function" : decorator.name) as NativeKind;
        // The receiver says which definition an error is about, so the types that have a method share its entry point.
        const groups = owners.every((owner) => kindFor(owner) === "method") ? [owners] : owners.map((owner) => [owner]);
        for (const group of groups) {
          for (const alias of names.length ? names : [name]) {
            const [definitions, entry] = this.parsed(declaration, kindFor(group[0]), alias, group.length);
            group.forEach((owner, i) =>
              boot.push(`registerNative(changetype<usize>(${owner}), ${definitions[i]}, ${entry});`),
            );
          }
        }
        return;
      }
      case "getter":
      case "setter": {
        const entry = operate();
        const details = `${quoted(name)}, ${quoted(docstringOf(declaration))}, ${decorator.name === "setter"}`;
        return void boot.push(...owners.map((owner) => `registerAccessor(${owner}, ${details}, ${entry});`));
      }
      case "slot": {
        const slots = decorator.operands.filter(ts.isPropertyAccessExpression).map((each) => each.getText());
        if (slots[0] === "Slot.NeedsFinalizing") {
          return void boot.push(...owners.map((owner) => `${owner}.needsFinalizing = ${own}.index;`));
        }
        const shared = VECTOR_SLOTS.includes(slots[0]) ? undefined : operate();
        for (const owner of owners) {
          if (shared) boot.push(...slots.map((slot) => `registerSlot(${owner}, ${slot}, ${shared});`));
          else
            boot.push(`registerVectorSlot(${owner}, ${slots[0]}, ${this.parsed(declaration, "slot", "").join(", ")});`);
        }
        return;
      }
      case "moduleSetup":
        return void boot.push(`${owners[0]}.setUp = ${own}.index;`);
      default:
        throw new SourceError(decorator.node, `unknown decorator @${decorator.name}`);
    }
  }

  private slotOperands({ parameters }: ts.FunctionDeclaration): string {
    return parameters
      .map((each, i) => (each.type?.getText() === "Slot" ? "$slot" : unchecked(each, `$${i}`)))
      .join(", ");
  }

  /** Lays out `count` definitions, and appends their one entry point. */
  private parsed(declaration: ts.FunctionDeclaration, kind: NativeKind, name: string, count = 1): [string[], string] {
    const signature = new Signature(declaration, kind, this.project);
    const definitions = Array.from({ length: count }, () => signature.define(name, this.data));
    const definition = definitions.reduce((chosen, other) => `nearerDefinition($self, ${chosen}, ${other})`);
    return [definitions, this.emit(declaration.name!.text, (each) => signature.entry(each, definition))];
  }
}
