// The core's source files, and an index of what they export. An exported name is unique across the core.
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import ts from "typescript";
import { calleeName, declaredNames, isExported, parse, SourceError } from "./syntax.ts";

export interface TypeDefinition {
  constant: string;
  struct: string;
  name: string;
}

export class Project {
  readonly files = new Map<string, ts.SourceFile>();
  readonly exports = new Map<string, ts.Statement>();
  readonly types: TypeDefinition[] = [];
  readonly modules = new Set<string>();
  /** Mistakes that the transform can go on past, so that one run reports them all. */
  readonly complaints: string[] = [];

  complain(node: ts.Node, message: string): void {
    this.complaints.push(new SourceError(node, message).message);
  }

  static read(): Project {
    const project = new Project();
    const paths = readdirSync("assembly", { recursive: true, encoding: "utf8" }).map((path) =>
      `assembly/${path}`.replaceAll("\\", "/"),
    );
    for (const path of paths.sort()) {
      if (path.endsWith(".ts") && !path.startsWith("assembly/generated/")) {
        project.add(path, readFileSync(path, "utf8"));
      }
    }
    return project;
  }

  add(path: string, text: string): void {
    const file = parse(path, text);
    this.files.set(path, file);
    // The parser recovers from an error by guessing, and the transform would then act on the guess.
    for (const { start } of (file as unknown as { parseDiagnostics: ts.Diagnostic[] }).parseDiagnostics.slice(0, 1)) {
      const line = file.getLineAndCharacterOfPosition(start ?? 0).line + 1;
      this.complaints.push(`${path}:${line}: TypeScript cannot parse this; near a cast, try a variable or parentheses`);
    }
    for (const statement of file.statements) {
      for (const name of isExported(statement) ? declaredNames(statement) : []) {
        const other = this.exports.get(name)?.getSourceFile().fileName;
        if (other) this.complain(statement, `${name} is also exported by ${other}`);
        this.exports.set(name, statement);
      }
      if (!ts.isVariableStatement(statement)) continue;
      const { name, initializer } = statement.declarationList.declarations[0];
      if (calleeName(initializer) === "defineModule") this.modules.add(name.getText());
      if (calleeName(initializer) === "defineType") {
        const call = initializer as ts.CallExpression;
        this.types.push({
          constant: name.getText(),
          struct: call.typeArguments![0].getText(),
          name: (call.arguments[0] as ts.StringLiteral).text,
        });
      }
    }
  }

  /** The declaration that `name` refers to in `file`. */
  resolve(name: string, file: ts.SourceFile): ts.Statement | undefined {
    let names = topLevelNames.get(file);
    if (!names) {
      names = new Map(file.statements.flatMap((each) => declaredNames(each).map((own) => [own, each] as const)));
      topLevelNames.set(file, names);
    }
    return names.get(name) ?? this.exports.get(name);
  }

  /** The declared return type of the top-level function that `node` calls, if it calls one. */
  resultOf(node: ts.Node): string | undefined {
    const name = calleeName(node);
    const declaration = name && this.resolve(name, node.getSourceFile());
    return declaration && ts.isFunctionDeclaration(declaration) ? declaration.type?.getText() : undefined;
  }

  /** The type that a struct stands for in a signature: the first one defined on it in its own file, or else its folder. */
  typeOfStruct(struct: string, file: ts.SourceFile): TypeDefinition | undefined {
    const home = this.resolve(struct, file)?.getSourceFile();
    const candidates = this.types.filter((type) => type.struct === struct);
    const definedUnder = (path: string): TypeDefinition | undefined =>
      candidates.find(({ constant }) => this.resolve(constant, file)?.getSourceFile().fileName.startsWith(path));
    return (home && (definedUnder(home.fileName) ?? definedUnder(`${dirname(home.fileName)}/`))) ?? candidates[0];
  }
}

const topLevelNames = new WeakMap<ts.SourceFile, Map<string, ts.Statement>>();
