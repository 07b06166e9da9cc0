// The first pass over expressions: records how each scope mentions each name.

import type * as ast from "../ast.ts";
import { errorAt } from "../errors.ts";
import { tick } from "../meter.ts";
import { Mention, Scope, ScopeKind, type SymbolTable } from "./scope.ts";

const COMPREHENSIONS = {
  ListComp: ["<listcomp>", "list comprehension"],
  SetComp: ["<setcomp>", "set comprehension"],
  DictComp: ["<dictcomp>", "dict comprehension"],
  GeneratorExp: ["<genexpr>", "generator expression"],
};

/** In the order of `co_varnames`. */
function parametersOf({ posonlyargs, args, kwonlyargs, vararg, kwarg }: ast.Arguments): ast.Arg[] {
  return posonlyargs.concat(args, kwonlyargs, vararg ?? [], kwarg ?? []);
}

export class ExpressionCollector {
  protected scope = new Scope(ScopeKind.Module, "top", null, 0);
  readonly table: SymbolTable = { top: this.scope, scopes: new Map(), defaultScopes: new Map(), rebindings: new Map() };
  /** The statement or lambda whose expressions are being visited. */
  protected owner: object = this.scope;
  private iterableDepth = 0;
  private iterationScope: Scope | null = null;

  constructor(private readonly allowsTopLevelAwait: boolean) {}

  protected enter(kind: ScopeKind, name: string, key: object, position: ast.Position): Scope {
    const scope = new Scope(kind, name, this.scope, position.lineno);
    this.scope.children.push(scope);
    this.table.scopes.set(key, scope);
    return (this.scope = scope);
  }

  protected leave(): void {
    this.scope = this.scope.parent!;
  }

  protected checkAssignable(name: string | null, position: ast.Position, context: ast.Context = "Store"): void {
    if (name !== "__debug__" || context === "Load") return;
    throw errorAt(position, context === "Store" ? "cannot assign to __debug__" : "cannot delete __debug__");
  }

  protected mention(name: string, mention: number, position: ast.Position, scope = this.scope): void {
    if (mention & Mention.Bound) this.checkAssignable(name, position);
    if (mention & Mention.TypeParameter) scope.mangledNames?.add(name);
    const mangled = this.scope.mangle(name);
    const entry = scope.entry(mangled);
    const repeated = entry.mentions & mention;
    if (repeated & Mention.Parameter) throw errorAt(position, `duplicate argument '${name}' in function definition`);
    if (repeated & Mention.TypeParameter) throw errorAt(position, `duplicate type parameter '${name}'`);
    entry.mentions |= mention;
    if (scope === this.iterationScope) {
      if (entry.mentions & (Mention.Global | Mention.Nonlocal)) {
        throw errorAt(position, `comprehension inner loop cannot rebind assignment expression target '${name}'`);
      }
      entry.mentions |= Mention.Iteration;
    }
    if (mention & Mention.Parameter) scope.parameters.push(mangled);
    if (mention & Mention.Global) this.table.top.entry(mangled).mentions |= Mention.Global;
    if (mention & (Mention.Global | Mention.Nonlocal)) entry.directive ??= position;
  }

  protected parameters(args: ast.Arguments): void {
    for (const parameter of parametersOf(args)) this.mention(parameter.arg, Mention.Parameter, parameter);
  }

  protected keywords(keywords: readonly ast.Keyword[]): void {
    if (keywords.length === 0) return;
    for (const keyword of keywords) this.checkAssignable(keyword.arg, keyword);
    for (const keyword of keywords) this.expression(keyword.value);
  }

  protected get mayAwait(): boolean {
    const scope = this.scope;
    return scope.kind === ScopeKind.Module ? this.allowsTopLevelAwait : scope.isFunctionLike && scope.isCoroutine;
  }

  protected expressions(nodes: readonly (ast.Expression | null)[]): void {
    for (let index = 0; index < nodes.length; index++) this.expression(nodes[index]);
  }

  protected expression(node: ast.Expression | null): void {
    if (node === null) return;
    tick();
    switch (node.kind) {
      case "Constant":
        return;
      case "Name":
        return this.name(node);
      case "BinOp":
      case "Attribute":
      case "Subscript":
      case "Call":
        return this.chain(node);
      case "BoolOp":
      case "JoinedStr":
      case "TemplateStr":
        return this.expressions(node.values);
      case "UnaryOp":
        return this.expression(node.operand);
      case "Starred":
        return this.expression(node.value);
      case "IfExp":
        return this.expressions([node.test, node.body, node.orelse]);
      case "Dict":
        this.expressions(node.keys);
        return this.expressions(node.values);
      case "Set":
      case "List":
      case "Tuple":
        return this.expressions(node.elts);
      case "Compare":
        this.expression(node.left);
        return this.expressions(node.comparators);
      case "FormattedValue":
      case "Interpolation":
        return this.expressions([node.value, node.format_spec]);
      case "Slice":
        return this.expressions([node.lower, node.upper, node.step]);
      case "NamedExpr":
        return this.namedExpression(node);
      case "Lambda":
        return this.lambda(node);
      case "ListComp":
      case "SetComp":
      case "DictComp":
      case "GeneratorExp":
        return this.comprehension(node);
      case "Yield":
      case "YieldFrom":
        this.refuseInTypeScope("yield expression", node);
        this.expression(node.value);
        this.scope.isGenerator = true;
        if (this.scope.comprehension !== null) throw errorAt(node, `'yield' inside ${this.scope.comprehension}`);
        return;
      case "Await":
        this.refuseInTypeScope("await expression", node);
        if (!this.mayAwait && this.scope.comprehension === null) {
          throw errorAt(node, `'await' outside ${this.scope.isFunctionLike ? "async function" : "function"}`);
        }
        this.expression(node.value);
        this.scope.isCoroutine = true;
    }
  }

  private name(node: ast.Name): void {
    const scope = this.scope;
    // The annotations of a function's variables are never evaluated, so they capture nothing.
    if (scope.parent?.annotationScope === scope && scope.parent.isFunctionLike) return;
    this.checkAssignable(node.id, node, node.ctx);
    this.mention(node.id, node.ctx === "Load" ? Mention.Use : Mention.Local, node);
    if (node.id === "super" && node.ctx === "Load" && scope.isFunctionLike) {
      this.mention("__class__", Mention.Use, node);
    }
  }

  /** Operators, attributes, subscripts and calls nest to the left without limit. */
  private chain(node: ast.Expression): void {
    const links: ast.Expression[] = [];
    for (;;) {
      links.push(node);
      if (node.kind === "BinOp") node = node.left;
      else if (node.kind === "Call") node = node.func;
      else if (node.kind === "Attribute" || node.kind === "Subscript") node = node.value;
      else break;
    }
    this.expression(links.pop()!);
    while (links.length > 0) {
      const link = links.pop()!;
      if (link.kind === "BinOp") this.expression(link.right);
      else if (link.kind === "Subscript") this.expression(link.slice);
      else if (link.kind === "Attribute") this.checkAssignable(link.attr, link, link.ctx);
      else if (link.kind === "Call") {
        this.expressions(link.args);
        this.keywords(link.keywords);
      }
    }
  }

  private lambda(node: ast.Lambda): void {
    this.expressions(node.args.defaults);
    this.expressions(node.args.kw_defaults);
    const owner = this.owner;
    this.owner = node;
    this.enter(ScopeKind.Function, "<lambda>", node, node);
    this.parameters(node.args);
    this.expression(node.body);
    this.leave();
    this.owner = owner;
  }

  private iterable(node: ast.Expression): void {
    this.iterableDepth++;
    this.expression(node);
    this.iterableDepth--;
  }

  private comprehension(node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp): void {
    this.iterable(node.generators[0].iter);
    const [name, description] = COMPREHENSIONS[node.kind];
    const outer = this.scope;
    const scope = this.enter(ScopeKind.Function, name, node, node);
    scope.comprehension = description;
    scope.isGenerator = node.kind === "GeneratorExp";
    scope.isInlined = !scope.isGenerator && !outer.seesClass;
    if (!scope.isInlined) this.mention(".0", Mention.Parameter, node);
    for (const generator of node.generators) {
      const iterationScope = this.iterationScope;
      this.iterationScope = scope;
      this.expression(generator.target);
      this.iterationScope = iterationScope;
      if (generator !== node.generators[0]) this.iterable(generator.iter);
      this.expressions(generator.ifs);
      if (generator.is_async) scope.isCoroutine = true;
    }
    this.expressions(node.kind === "DictComp" ? [node.value, node.key] : [node.elt]);
    this.leave();
    if (!scope.isCoroutine || scope.isGenerator) return;
    if (!this.mayAwait && outer.comprehension === null) {
      throw errorAt(node, "asynchronous comprehension outside of an asynchronous function");
    }
    outer.isCoroutine = true;
  }

  private namedExpression(node: ast.NamedExpr): void {
    this.refuseInTypeScope("named expression", node);
    if (this.iterableDepth > 0) {
      throw errorAt(node, "assignment expression cannot be used in a comprehension iterable expression");
    }
    const target = node.target as ast.Name;
    if (this.scope.comprehension !== null) this.bindOutsideComprehension(target);
    this.expression(node.value);
    this.expression(target);

    const counts = this.table.rebindings.get(this.owner) ?? new Map<string, number>();
    const mangled = this.scope.mangle(target.id);
    this.table.rebindings.set(this.owner, counts.set(mangled, (counts.get(mangled) ?? 0) + 1));
  }

  private bindOutsideComprehension(target: ast.Name): void {
    const mangled = this.scope.mangle(target.id);
    let scope = this.scope;
    for (; scope.comprehension !== null || scope.kind === ScopeKind.Annotation; scope = scope.parent!) {
      const mentions = scope.mentionsOf(mangled);
      if (mentions & Mention.Iteration && mentions & Mention.Local) {
        throw errorAt(target, `assignment expression cannot rebind comprehension iteration variable '${target.id}'`);
      }
    }
    if (
      scope.kind === ScopeKind.Module ||
      (scope.kind === ScopeKind.Function && scope.mentionsOf(mangled) & Mention.Global)
    ) {
      this.mention(target.id, Mention.Global, target);
    } else if (scope.kind === ScopeKind.Function) {
      this.mention(target.id, Mention.Nonlocal, target);
      this.mention(target.id, Mention.Local, target, scope);
    } else {
      const place = {
        [ScopeKind.Class]: "in a class body",
        [ScopeKind.TypeParameters]: "within the definition of a generic",
        [ScopeKind.TypeAlias]: "in a type alias",
        [ScopeKind.TypeVariable]: "in a TypeVar bound",
      }[scope.kind];
      throw errorAt(target, `assignment expression within a comprehension cannot be used ${place}`);
    }
  }

  private refuseInTypeScope(what: string, node: ast.Position): void {
    const { kind, description } = this.scope;
    if (kind < ScopeKind.Annotation) return;
    let place = description;
    if (kind === ScopeKind.Annotation) place = "an annotation";
    else if (kind === ScopeKind.TypeAlias) place = "a type alias";
    else if (kind === ScopeKind.TypeParameters) place = "the definition of a generic";
    throw errorAt(node, `${what} cannot be used within ${place}`);
  }
}
