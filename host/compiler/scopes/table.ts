// Builds the symbol table: the first pass over statements, then `resolveNames`.

import type * as ast from "../ast.ts";
import { CodeFlag, ALLOW_TOP_LEVEL_AWAIT } from "../bytecode/code.ts";
import { errorAt, warningAt, type WarningSink } from "../errors.ts";
import { ExpressionCollector } from "./expressions.ts";
import type { Futures } from "./future.ts";
import { resolveNames } from "./resolve.ts";
import { Mention, type Scope, ScopeKind, type SymbolTable } from "./scope.ts";

/** `futures.flags` includes the flags that were passed to `compile`. */
export function buildSymbolTable(root: ast.Root, futures: Futures, warn?: WarningSink): SymbolTable {
  const collector = new Collector(futures, warn);
  collector.root(root);
  resolveNames(collector.table.top);
  return collector.table;
}

/** A function's annotations, in the order in which they are evaluated. */
export function annotationsOf(node: ast.FunctionDef | ast.AsyncFunctionDef): [string, ast.Expression][] {
  const { args, posonlyargs, vararg, kwonlyargs, kwarg } = node.args;
  const annotations: [string, ast.Expression][] = [];
  const parameters = args.concat(posonlyargs, vararg ?? [], kwonlyargs, kwarg ?? []);
  for (let index = 0; index < parameters.length; index++) {
    const { arg, annotation } = parameters[index];
    if (annotation) annotations.push([arg, annotation]);
  }
  if (node.returns !== null) annotations.push(["return", node.returns]);
  return annotations;
}

/** What lies between a statement and the start of its scope. */
const enum Within {
  Nothing = 0,
  Branch = 1,
  Finally = 2,
  /** A `finally` block, with no loop inside it. */
  FinallyOutsideLoop = 4,
}

class Collector extends ExpressionCollector {
  private readonly annotationsAreText: boolean;

  constructor(
    private readonly futures: Futures,
    private readonly warn?: WarningSink,
  ) {
    super((futures.flags & ALLOW_TOP_LEVEL_AWAIT) !== 0);
    this.annotationsAreText = (futures.flags & CodeFlag.FutureAnnotations) !== 0;
  }

  root(root: ast.Root): void {
    if (root.kind === "Expression") this.expression(root.body);
    else if (root.kind !== "FunctionType") this.statements(root.body, Within.Nothing);
  }

  private statements(body: readonly ast.Statement[], within: number): void {
    const owner = this.owner;
    for (let index = 0; index < body.length; index++) this.statement((this.owner = body[index]), within);
    this.owner = owner;
  }

  private statement(node: ast.Statement, within: number): void {
    const branch = within | Within.Branch;
    switch (node.kind) {
      case "Expr":
        return this.expression(node.value);
      case "Assign":
        this.expressions(node.targets);
        return this.expression(node.value);
      case "AugAssign":
        return this.expressions([node.target, node.value]);
      case "AnnAssign":
        return this.annotatedAssignment(node, within);
      case "Delete":
        return this.expressions(node.targets);
      case "Raise":
        return this.expressions([node.exc, node.cause]);
      case "Assert":
        return this.expressions([node.test, node.msg]);
      case "Return":
        if (within & Within.Finally) this.warn?.(warningAt(node, "'return' in a 'finally' block"));
        return this.expression(node.value);
      case "Break":
      case "Continue":
        if (within & Within.FinallyOutsideLoop) {
          this.warn?.(warningAt(node, `'${node.kind.toLowerCase()}' in a 'finally' block`));
        }
        return;
      case "If":
        for (let clause = node; ; this.owner = clause) {
          this.expression(clause.test);
          this.statements(clause.body, branch);
          if (clause.orelse.length !== 1 || clause.orelse[0].kind !== "If") {
            return this.statements(clause.orelse, branch);
          }
          clause = clause.orelse[0];
        }
      case "For":
      case "AsyncFor":
      case "While":
        if (node.kind === "AsyncFor") this.requireAsync("async for", node);
        this.expressions(node.kind === "While" ? [node.test] : [node.target, node.iter]);
        this.statements(node.body, branch & ~Within.FinallyOutsideLoop);
        return this.statements(node.orelse, branch);
      case "With":
      case "AsyncWith":
        if (node.kind === "AsyncWith") this.requireAsync("async with", node);
        for (const item of node.items) this.expressions([item.context_expr, item.optional_vars]);
        return this.statements(node.body, branch);
      case "Try":
      case "TryStar":
        this.statements(node.body, branch);
        for (const handler of node.handlers) {
          this.expression(handler.type);
          if (handler.name !== null) this.mention(handler.name, Mention.Local, handler);
          this.statements(handler.body, branch);
        }
        this.statements(node.orelse, branch);
        return this.statements(node.finalbody, branch | Within.Finally | Within.FinallyOutsideLoop);
      case "Match":
        this.expression(node.subject);
        for (const { pattern, guard, body } of node.cases) {
          this.pattern(pattern);
          this.expression(guard);
          this.statements(body, branch);
        }
        return;
      case "Import":
      case "ImportFrom":
        return this.importNames(node);
      case "Global":
      case "Nonlocal":
        return this.directive(node);
      case "FunctionDef":
      case "AsyncFunctionDef":
        return this.functionDefinition(node);
      case "ClassDef":
        return this.classDefinition(node);
      case "TypeAlias":
        return this.typeAlias(node);
      case "Pass":
    }
  }

  private requireAsync(what: string, node: ast.Position): void {
    if (!this.mayAwait) throw errorAt(node, `'${what}' outside async function`);
    this.scope.isCoroutine = true;
  }

  private importNames(node: ast.Import | ast.ImportFrom): void {
    for (const alias of node.names) {
      if (alias.name !== "*") this.mention(alias.asname ?? alias.name.split(".")[0], Mention.Import, alias);
      else if (this.scope.kind !== ScopeKind.Module) throw errorAt(alias, "import * only allowed at module level");
    }
    const isFuture = node.kind === "ImportFrom" && node.level === 0 && node.module === "__future__";
    if (isFuture && !this.futures.statements.has(node)) {
      throw errorAt(node, "from __future__ imports must occur at the beginning of the file");
    }
  }

  private directive(node: ast.Global | ast.Nonlocal): void {
    const word = node.kind.toLowerCase();
    for (const name of node.names) {
      const mentions = this.scope.mentionsOf(this.scope.mangle(name));
      if (mentions & Mention.Parameter) throw errorAt(node, `name '${name}' is parameter and ${word}`);
      if (mentions & Mention.Use) throw errorAt(node, `name '${name}' is used prior to ${word} declaration`);
      if (mentions & Mention.Annotated) throw errorAt(node, `annotated name '${name}' can't be ${word}`);
      if (mentions & Mention.Local) throw errorAt(node, `name '${name}' is assigned to before ${word} declaration`);
      this.mention(name, node.kind === "Global" ? Mention.Global : Mention.Nonlocal, node);
    }
  }

  private pattern(node: ast.Pattern): void {
    switch (node.kind) {
      case "MatchValue":
        return this.expression(node.value);
      case "MatchSingleton":
        return;
      case "MatchAs":
      case "MatchStar":
        if (node.kind === "MatchAs" && node.pattern !== null) this.pattern(node.pattern);
        if (node.name !== null) this.mention(node.name, Mention.Local, node);
        return;
      case "MatchMapping":
        this.expressions(node.keys);
        if (node.rest !== null) this.mention(node.rest, Mention.Local, node);
        break;
      case "MatchClass":
        this.expression(node.cls);
        node.kwd_patterns.forEach((pattern, index) => {
          this.checkAssignable(node.kwd_attrs[index], pattern);
          this.pattern(pattern);
        });
    }
    for (const pattern of node.patterns) this.pattern(pattern);
  }

  /** Enters a scope that evaluates types, which can see the names of a class that it stands in. */
  private enterTypeScope(kind: ScopeKind, name: string, key: object, position: ast.Position): Scope {
    const outer = this.scope;
    const scope = this.enter(kind, name, key, position);
    if (kind !== ScopeKind.TypeParameters) this.mention(".format", Mention.Parameter | Mention.Use, position);
    if (kind === ScopeKind.Annotation && this.annotationsAreText) {
      outer.children.pop();
    } else if (outer.kind === ScopeKind.Class || outer.seesClass) {
      scope.seesClass = true;
      this.mention("__classdict__", Mention.Use, position);
    }
    return scope;
  }

  private annotatedAssignment(node: ast.AnnAssign, within: number): void {
    const { target } = node;
    const scope = this.scope;
    if (target.kind === "Name") {
      const mentions = scope.mentionsOf(scope.mangle(target.id));
      if (mentions & (Mention.Global | Mention.Nonlocal) && scope.parent !== null && node.simple) {
        const word = mentions & Mention.Global ? "global" : "nonlocal";
        throw errorAt(node, `annotated name '${target.id}' can't be ${word}`);
      }
      this.checkAssignable(target.id, target);
      if (node.simple) this.mention(target.id, Mention.Annotated | Mention.Local, target);
      else if (node.value !== null) this.mention(target.id, Mention.Local, target);
    } else {
      this.expression(target);
    }

    const isConditional = scope.kind === ScopeKind.Module || (scope.kind === ScopeKind.Class && within & Within.Branch);
    scope.hasAnnotations = true;
    if (node.simple) scope.annotations.set(node, isConditional ? scope.conditionalAnnotationCount++ : null);
    this.scope = scope.annotationScope ??= this.enterTypeScope(ScopeKind.Annotation, "__annotate__", node, node);
    if (isConditional) {
      scope.hasConditionalAnnotations = true;
      if (scope.kind === ScopeKind.Class) scope.classCells.add("__conditional_annotations__");
      this.mention("__conditional_annotations__", Mention.Use, node);
    }
    this.expression(node.annotation);
    this.leave();
    this.expression(node.value);
  }

  private functionDefinition(node: ast.FunctionDef | ast.AsyncFunctionDef): void {
    const outer = this.scope;
    this.mention(node.name, Mention.Local, node);
    this.expressions(node.args.defaults);
    this.expressions(node.args.kw_defaults);
    this.expressions(node.decorator_list);
    if (node.type_params.length > 0) {
      this.enterTypeScope(ScopeKind.TypeParameters, node.name, node.type_params, node);
      if (node.args.defaults.length > 0) this.mention(".defaults", Mention.Parameter, node);
      if (node.args.kw_defaults.some((value) => value !== null)) this.mention(".kwdefaults", Mention.Parameter, node);
      this.typeParameters(node.type_params);
    }
    this.enterTypeScope(ScopeKind.Annotation, "__annotate__", node.args, node);
    for (const [, annotation] of annotationsOf(node)) this.expression(annotation);
    this.leave();
    this.enter(ScopeKind.Function, node.name, node, node).isCoroutine = node.kind === "AsyncFunctionDef";
    this.parameters(node.args);
    this.statements(node.body, Within.Nothing);
    this.scope = outer;
  }

  private classDefinition(node: ast.ClassDef): void {
    const outer = this.scope;
    const isGeneric = node.type_params.length > 0;
    this.mention(node.name, Mention.Local, node);
    this.expressions(node.decorator_list);
    if (isGeneric) {
      const scope = this.enterTypeScope(ScopeKind.TypeParameters, node.name, node.type_params, node);
      scope.privateName = node.name;
      scope.mangledNames = new Set();
      this.mention(".type_params", Mention.Local | Mention.Use, node);
      this.mention(".generic_base", Mention.Local | Mention.Use, node);
      this.typeParameters(node.type_params);
    }
    this.expressions(node.bases);
    this.keywords(node.keywords);
    this.enter(ScopeKind.Class, node.name, node, node);
    if (isGeneric) {
      this.mention("__type_params__", Mention.Local, node);
      this.mention(".type_params", Mention.Use, node);
    }
    this.statements(node.body, Within.Nothing);
    this.scope = outer;
  }

  private typeAlias(node: ast.TypeAlias): void {
    const outer = this.scope;
    const name = (node.name as ast.Name).id;
    this.expression(node.name);
    if (node.type_params.length > 0) {
      this.enterTypeScope(ScopeKind.TypeParameters, name, node.type_params, node);
      this.typeParameters(node.type_params);
    }
    this.enterTypeScope(ScopeKind.TypeAlias, name, node, node);
    this.expression(node.value);
    this.scope = outer;
  }

  private typeParameters(parameters: readonly ast.TypeParam[]): void {
    for (const node of parameters) {
      this.mention(node.name, Mention.TypeParameter | Mention.Local, node);
      if (node.name === "__classdict__") {
        throw errorAt(node, `reserved name '${node.name}' cannot be used for type parameter`);
      }
      if (node.kind === "TypeVar" && node.bound !== null) {
        this.typeVariableValue(node, node, node.bound, node.bound.kind === "Tuple" ? "constraint" : "bound");
      }
      if (node.default_value !== null) {
        this.table.defaultScopes.set(node, this.typeVariableValue(node, {}, node.default_value, "default"));
      }
    }
  }

  private typeVariableValue(node: ast.TypeParam, key: object, value: ast.Expression, role: string): Scope {
    const scope = this.enterTypeScope(ScopeKind.TypeVariable, node.name, key, value);
    scope.description = `a ${node.kind} ${role}`;
    this.expression(value);
    this.leave();
    return scope;
  }
}
