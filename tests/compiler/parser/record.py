"""Write what CPython 3.14 makes of each snippet to recorded.jsonl."""

import ast
import json
import warnings
from pathlib import Path

from snippets import CASES

FLAGS = {"dontImplyDedent": 0x200, "typeComments": 0x1000, "allowIncompleteInput": 0x4000}


def dump_constant(value):
    if isinstance(value, str):
        return "'" + "".join(char if " " <= char <= "~" else f"<{ord(char):x}>" for char in value) + "'"
    return "bytes:" + value.hex() if isinstance(value, bytes) else repr(value)


def dump(node):
    if isinstance(node, list):
        return "[" + " ".join(map(dump, node)) + "]"
    if not isinstance(node, ast.AST):
        return str(node)
    kind = type(node).__name__
    fields = [
        f"{name}={dump_constant(value) if kind in ('Constant', 'MatchSingleton') and name == 'value' else dump(value)}"
        for name, value in sorted(ast.iter_fields(node))
        if value not in (None, [])
    ]
    if node._attributes:
        fields.append(f"{node.lineno}:{node.col_offset}-{node.end_lineno}:{node.end_col_offset}")
    return f"{kind}({' '.join(fields)})" if fields else kind


def outcome(source, options):
    flags = ast.PyCF_ONLY_AST + sum(flag for name, flag in FLAGS.items() if name in options)
    version = options.get("featureVersion", -1)
    try:
        return dump(compile(source, "<test>", options.get("mode", "exec"), flags, _feature_version=version))
    except SyntaxError as error:
        place = [error.lineno, error.offset, error.end_lineno, error.end_offset]
        return [type(error).__name__, error.msg, *place, error.text]


with Path(__file__).with_name("recorded.jsonl").open("w", encoding="utf-8") as file:
    for group, cases in CASES.items():
        for source, options in cases:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                result = outcome(source, options)
            warned = [[warning.lineno, str(warning.message)] for warning in caught]
            case = {"group": group, "source": source, "options": options, "outcome": result, "warnings": warned}
            print(json.dumps(case), file=file)
