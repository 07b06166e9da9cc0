import type { AnnAssign, Position } from "../ast.ts";
import { tick } from "../meter.ts";

/** How a scope mentions a name. The values are those of `_symtable`'s DEF_ constants. */
export const enum Mention {
  Global = 1,
  Local = 2,
  Parameter = 4,
  Nonlocal = 8,
  Use = 0x10,
  /** A class binds the name, and also passes an outer variable of that name on to its methods. */
  FreeInClass = 0x40,
  Import = 0x80,
  Annotated = 0x100,
  Iteration = 0x200,
  TypeParameter = 0x400,
  Bound = Local | Parameter | Import,
}

/** Where a name lives. The values are `_symtable`'s. */
export const enum Binding {
  Local = 1,
  ExplicitGlobal,
  ImplicitGlobal,
  Free,
  Cell,
}

/** The values are those of `_symtable`'s TYPE_ constants. */
export const enum ScopeKind {
  Function,
  Class,
  Module,
  Annotation,
  TypeAlias,
  TypeParameters,
  TypeVariable,
}

export interface NameEntry {
  mentions: number;
  binding: Binding;
  /** The first `global` or `nonlocal` that names it. */
  directive: Position | null;
}

/** The cells that a class body provides to the scopes inside it. */
export const CLASS_CELLS = ["__class__", "__classdict__", "__conditional_annotations__"];

export class Scope {
  /** Keyed by mangled name. */
  readonly symbols = new Map<string, NameEntry>();
  readonly children: Scope[] = [];
  readonly parameters: string[] = [];
  /** The variables that its code must be given, for its own use or to pass on. */
  readonly freeNames = new Set<string>();
  /** Those of `CLASS_CELLS` that are needed. */
  readonly classCells = new Set<string>();
  readonly isNested: boolean;

  /** What a comprehension is called in messages, or null if this is not one. */
  comprehension: string | null = null;
  /** A comprehension that runs in the frame of the scope around it. */
  isInlined = false;
  isGenerator = false;
  isCoroutine = false;
  /** An annotation or type scope that looks in the namespace of the class around it. */
  seesClass = false;
  /** What a TypeVariable scope is called in messages. */
  description = "";

  /** The class whose name mangles private names. */
  privateName: string | null;
  /** Between a generic class's brackets and its body, only its type parameters are mangled. */
  mangledNames: Set<string> | null;

  /** The scope in which the annotations of variables are evaluated. */
  annotationScope: Scope | null = null;
  /** Annotated names. One that may not be reached has a number, which the body records when it gets there. */
  readonly annotations = new Map<AnnAssign, number | null>();
  conditionalAnnotationCount = 0;
  hasAnnotations = false;
  hasConditionalAnnotations = false;

  constructor(
    readonly kind: ScopeKind,
    readonly name: string,
    readonly parent: Scope | null,
    readonly lineno: number,
  ) {
    this.isNested = parent !== null && (parent.isNested || parent.isFunctionLike);
    this.privateName = kind === ScopeKind.Class ? name : (parent?.privateName ?? null);
    this.mangledNames = kind === ScopeKind.Class ? null : (parent?.mangledNames ?? null);
  }

  get isFunctionLike(): boolean {
    return this.kind !== ScopeKind.Class && this.kind !== ScopeKind.Module;
  }

  mangle(name: string): string {
    if (this.privateName === null || !name.startsWith("__") || name.endsWith("__") || name.includes(".")) return name;
    if (this.mangledNames?.has(name) === false) return name;
    const prefix = this.privateName.replace(/^_+/, "");
    tick(this.privateName.length >> 4, prefix.length);
    return prefix === "" ? name : `_${prefix}${name}`;
  }

  mentionsOf(mangled: string): number {
    return this.symbols.get(mangled)?.mentions ?? 0;
  }

  entry(mangled: string): NameEntry {
    let entry = this.symbols.get(mangled);
    if (entry === undefined) {
      entry = { mentions: 0, binding: Binding.ImplicitGlobal, directive: null };
      this.symbols.set(mangled, entry);
    }
    return entry;
  }
}

export interface SymbolTable {
  readonly top: Scope;
  /**
   * Keyed by the node that opens the scope. A list of type parameters is the key of its scope, and a function's
   * `args` that of its annotations. A type parameter is the key of its bound, and `defaultScopes` has its default.
   */
  readonly scopes: Map<object, Scope>;
  readonly defaultScopes: Map<object, Scope>;
  /** For a statement or lambda, how many times `:=` assigns to each name in its own expressions. */
  readonly rebindings: Map<object, Map<string, number>>;
}
