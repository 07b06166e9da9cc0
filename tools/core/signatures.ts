// Derives a native function's entry point from its typed signature: argument parsing, conversions, error texts.
import ts from "typescript";
import type { Project } from "./project.ts";
import type { StaticData } from "./static-data.ts";
import { capitalized, decoratorsOf, docstringOf, snakeCase, SourceError, withoutNull } from "./syntax.ts";

/** NativeKind in assembly/object/native.ts. */
const NATIVE_KINDS = ["function", "method", "classMethod", "staticMethod", "slot"] as const;
export type NativeKind = (typeof NATIVE_KINDS)[number];

const RECEIVERS: Partial<Record<NativeKind, string>> = { function: "$module", method: "$self", classMethod: "$type" };
const CONVERTERS: Record<string, string> = { bool: "toBool", i32: "toInt32", i64: "toInt64", f64: "toDouble" };
const SHOWN_DEFAULTS: Record<string, string> = {
  None: "None",
  null: "None",
  true: "True",
  false: "False",
  "i64.MAX_VALUE": "sys.maxsize",
  'char(" ")': "' '",
  NO_BOUND: "None",
  NO_TIMEOUT: "-1",
  WORKING_DIRECTORY: "None",
};
const BOXES: Record<string, string> = {
  Value: "retain",
  bool: "boolResult",
  Truth: "truthResult",
  Status: "statusResult",
  i32: "int32Result",
  i64: "intResult",
  Index: "intResult",
  u32: "intResult",
  f64: "floatResult",
};

/** Statements that return the result of `call` as an owned value. */
export function returning(declaration: ts.FunctionDeclaration, call: string): string {
  const type = declaration.type?.getText() ?? "";
  if (type === "void") return `${call}; return None;`;
  if (["Owned", "Deferred", "Raised", "Hash"].includes(type)) return `return ${call};`;
  if (BOXES[type]) return `return ${BOXES[type]}(${call});`;
  if (withoutNull(type) !== type) return `return valueOf(${call});`;
  throw new SourceError(declaration, `a native cannot return ${type}: an owned object is "${type} | null"`);
}

export function unchecked(parameter: ts.ParameterDeclaration, value: string): string {
  const type = parameter.type!.getText();
  return type === "Value" ? value : `cast<${type}>(${value})`;
}

function shownDefault(initializer: ts.Expression): string {
  if (ts.isStringLiteral(initializer)) return `'${JSON.stringify(initializer.text).slice(1, -1)}'`;
  const text = initializer.getText().replace(/^tagInt\((.*)\)$/, "$1");
  return SHOWN_DEFAULTS[text] ?? (/^(-?[\d.e-]+|True|False)$/.test(text) ? text : "<unrepresentable>");
}

/** A trailing underscore keeps a parameter's name clear of a reserved word. */
const pythonName = (parameter: ts.ParameterDeclaration): string =>
  snakeCase(parameter.name.getText()).replace(/_$/, "");

export class Signature {
  private readonly self?: ts.ParameterDeclaration;
  private readonly named: ts.ParameterDeclaration[];
  private readonly rest?: ts.ParameterDeclaration;
  private readonly takesAnyKeywords: boolean;
  private readonly positionalOnly: number;
  private readonly positional: number;
  private readonly required: number;

  constructor(
    private readonly declaration: ts.FunctionDeclaration,
    private readonly kind: NativeKind,
    private readonly project: Project,
  ) {
    const parameters = [...declaration.parameters];
    if (kind !== "function" && kind !== "staticMethod") this.self = parameters.shift();
    const position = (type: string): number => parameters.findIndex((each) => each.type?.getText() === type);
    this.takesAnyKeywords = position("Keywords") >= 0;
    if (this.takesAnyKeywords) parameters.splice(position("Keywords"), 1);
    const restAt = position("Vector");
    if (restAt >= 0) [this.rest] = parameters.splice(restAt, 2);
    this.named = parameters;

    const boundary = (name: string, otherwise: number): number => {
      const decorator = decoratorsOf(declaration).find((each) => each.name === name);
      if (!decorator) return otherwise;
      const first = (decorator.operands[0] as ts.StringLiteral | undefined)?.text;
      const index = first ? parameters.findIndex((each) => [each.name.getText(), pythonName(each)].includes(first)) : 0;
      if (index < 0) throw new SourceError(decorator.node, `no parameter is called ${first}`);
      return index;
    };
    this.positional = boundary("keywordOnly", restAt >= 0 ? restAt : parameters.length);
    this.positionalOnly = boundary("keywords", this.positional);
    this.required = parameters.filter(({ initializer }) => !initializer).length;
    if (this.takesAnyKeywords && (!this.rest || this.positionalOnly < parameters.length)) {
      throw new SourceError(declaration, "Keywords go with a Vector, and with no other keyword parameter");
    }
  }

  /** The parameters after the receiver, as Python would write them. */
  private get parameterList(): string[] {
    const stated = decoratorsOf(this.declaration).find(({ name }) => name === "signature");
    if (stated) return stated.operands.flatMap((each) => (each as ts.StringLiteral).text.split(", ")).filter(Boolean);
    // A leading underscore only says that the function has no use for the argument.
    const shownName = (each: ts.ParameterDeclaration, isKeyword: boolean): string =>
      isKeyword ? pythonName(each) : pythonName(each).replace(/^_/, "");
    const parts = this.named.map(
      (each, index) =>
        shownName(each, index >= this.positionalOnly) + (each.initializer ? `=${shownDefault(each.initializer)}` : ""),
    );
    if (this.rest || this.positional < parts.length) {
      parts.splice(this.positional, 0, `*${this.rest ? shownName(this.rest, false) : ""}`);
    }
    if (this.takesAnyKeywords) parts.push("**kwargs");
    if (this.positionalOnly) parts.splice(this.positionalOnly, 0, "/");
    return parts;
  }

  private get text(): string {
    const parts = this.parameterList;
    const receiver = RECEIVERS[this.kind];
    if (receiver) parts.unshift(receiver, ...(parts.includes("/") ? [] : ["/"]));
    return `(${parts.join(", ")})`;
  }

  /** Lays out a NativeDefinition and returns an expression for it. */
  define(name: string, data: StaticData): string {
    const docstring = docstringOf(this.declaration);
    const counts = [this.named.length, this.required, this.positionalOnly, this.positional];
    const address = data.words([
      ...[0, 0, 0],
      data.string(name),
      docstring ? data.string(docstring) : 0,
      data.string(this.text),
      NATIVE_KINDS.indexOf(this.kind) | (this.rest ? 0x100 : 0) | (this.takesAnyKeywords ? 0x10000 : 0),
      counts.reduce((word, count, index) => word | (count << (index * 8)), 0),
      ...this.named.map((each) => data.string(pythonName(each))),
    ]);
    return `changetype<NativeDefinition>(${address})`;
  }

  private conversion(parameter: ts.ParameterDeclaration, index: number, definition: string): string {
    const [value, result] = [`$value${index}`, `$argument${index}`];
    const type = parameter.type!.getText();
    const plain = withoutNull(type);
    const file = this.declaration.getSourceFile();
    const owner = this.project.typeOfStruct(plain, file);
    let convert = `${result} = ${value};`;
    if (owner) {
      const expected = `"${owner.name}${plain === type ? "" : " or None"}"`;
      const complaint = `return badArgument(${definition}, ${index}, ${expected}, ${value});`;
      convert = `if (!isInstance(${value}, ${owner.constant})) ${complaint} ${result} = cast<${plain}>(${value});`;
      if (plain !== type) convert = `if (${value} == None) ${result} = null; else { ${convert} }`;
    } else if (type !== "Value") {
      const converter = CONVERTERS[type] ?? `to${capitalized(plain)}`;
      if (!this.project.resolve(converter, file)) throw new SourceError(parameter, `${type} needs ${converter}()`);
      convert = `${result} = ${converter}(${value}); if (errorOccurred()) return 0;`;
    }
    if (!parameter.initializer) return `let ${result}: ${type}; ${convert}`;
    return `let ${result}: ${type} = ${parameter.initializer.getText()}; if (${value}) { ${convert} }`;
  }

  /** The source of a function with the one calling signature that all natives share. */
  entry(name: string, definition: string): string {
    const { named, rest, positional } = this;
    const mismatch = [
      ...(this.takesAnyKeywords ? [] : ["$keywords"]),
      ...(this.required > positional ? ["true"] : [`$count < ${this.required}`]),
      ...(rest ? [] : [`$count > ${positional}`]),
    ];
    const operands = this.declaration.parameters.map((parameter, index, all) => {
      if (parameter === this.self) return unchecked(parameter, "$self");
      if (parameter === rest) return `$items.skip(min($count, ${positional}))`;
      if (rest && all[index - 1] === rest) return `max($count - ${positional}, 0)`;
      return named.includes(parameter) ? `$argument${named.indexOf(parameter)}` : "$keywords";
    });
    return [
      `function ${name}($self: Value, $items: Vector, $count: i32, $keywords: Keywords): Deferred {`,
      `let $given = $items, $size = ${rest ? `min($count, ${positional})` : "$count"};`,
      `if (${mismatch.join(" || ")}) {`,
      `$given = bindNative(${definition}, $self, $items, $count, $keywords); $size = ${named.length};`,
      "if (!changetype<usize>($given)) return 0; }",
      // A conversion can run Python and so reuse bindNative's vector: read it all first.
      ...named.map(
        (each, i) => `const $value${i}: Value = ${each.initializer ? `$size <= ${i} ? 0 : ` : ""}$given[${i}];`,
      ),
      ...named.map((each, index) => this.conversion(each, index, definition)),
      returning(this.declaration, `${this.declaration.name!.text}(${operands.join(", ")})`),
      "}",
    ].join("\n");
  }
}
