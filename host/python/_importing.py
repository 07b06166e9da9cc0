"""The rare parts of the import statement: relative names, and names that a module lacks."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _warn(message: str, category: type[Warning]) -> None:
    import _warnings

    _warnings.warn(message, category)


def _package_of(namespace: dict[str, Any]) -> str:
    package = namespace.get("__package__")
    spec = namespace.get("__spec__")
    if package is not None:
        if not isinstance(package, str):
            raise TypeError("package must be a string")
        if spec is not None and package != spec.parent:
            _warn("__package__ != __spec__.parent", DeprecationWarning)
        return package
    if spec is not None:
        if not isinstance(spec.parent, str):
            raise TypeError("__spec__.parent must be a string")
        return spec.parent
    _warn("can't resolve package from __spec__ or __package__, falling back on __name__ and __path__", ImportWarning)
    if "__name__" not in namespace:
        raise KeyError("'__name__' not in globals")
    name = namespace["__name__"]
    if not isinstance(name, str):
        raise TypeError("__name__ must be a string")
    return name if "__path__" in namespace else name.rpartition(".")[0]


def resolve_name(name: str, level: int, namespace: Any = ...) -> str:
    if namespace is ...:
        raise KeyError("'__name__' not in globals")
    if not isinstance(namespace, dict):
        raise TypeError("globals must be a dict")
    package = _package_of(namespace)
    if not package:
        raise ImportError("attempted relative import with no known parent package")
    parts = package.rsplit(".", level - 1)
    if len(parts) < level:
        raise ImportError("attempted relative import beyond top-level package")
    return f"{parts[0]}.{name}" if name else parts[0]


def is_beside_script(origin: str | None) -> bool:
    """Whether a module's file is where it could hide another of the same name."""
    script_directory = getattr(sys.modules.get("_main"), "script_directory", None)
    return origin is not None and origin.removesuffix("/__init__.py").rpartition("/")[0] == script_directory


def _explain(name: str, module_name: object, spec: Any, origin: str | None) -> str:
    start = f"cannot import name {name!r} from"
    is_shadowing = is_beside_script(origin)
    if is_shadowing and module_name in getattr(sys, "stdlib_module_names", ()):
        return (
            f"{start} {module_name!r} (consider renaming {origin!r} since it has the same name as the standard "
            f"library module named {module_name!r} and prevents importing that standard library module)"
        )
    if not getattr(spec, "_initializing", False):
        return f"{start} {module_name!r} ({origin or 'unknown location'})"
    if is_shadowing:
        return (
            f"{start} {module_name!r} (consider renaming {origin!r} if it has the same name as a library you "
            "intended to import)"
        )
    place = f" ({origin})" if origin else ""
    return f"{start} partially initialized module {module_name!r} (most likely due to a circular import){place}"


def find_missing_name(module: Any, name: str) -> Any:
    """In a circular import, a submodule is in `sys.modules` before it is an attribute of its package."""
    module_name = getattr(module, "__name__", None)
    if not isinstance(module_name, str):
        module_name = None
    elif f"{module_name}.{name}" in sys.modules:
        return sys.modules[f"{module_name}.{name}"]
    spec = getattr(module, "__spec__", None)
    origin = getattr(spec, "origin", None) if getattr(spec, "has_location", False) else None
    if origin is None and isinstance(module, type(sys)):
        origin = module.__dict__.get("__file__")
    if not isinstance(origin, str):
        origin = None
    message = _explain(name, "<unknown module name>" if module_name is None else module_name, spec, origin)
    raise ImportError(message, name=module_name, path=origin, name_from=name)  # type: ignore[call-arg]
