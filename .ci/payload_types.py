"""Prints the routes' payloads as TypeScript, so that tsc checks the browser's code against what the server sends."""

import json
from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from dashboard.routes import payloads

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def written(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(written, parts))
    if origin in (list, Sequence):
        return f"({written(parts[0])})[]"
    if origin is tuple:
        return f"[{', '.join(map(written, parts))}]"
    if origin in (dict, Mapping):
        return f"Record<string, {written(parts[1])}>"
    return kind.__name__ if is_typeddict(kind) else _PLAIN[kind]


print("declare namespace Api {")
for name in ("Address", "Run", "Value"):
    print(f"  type {name} = {written(getattr(payloads, name))};")
for kind in filter(is_typeddict, vars(payloads).values()):
    hints = get_type_hints(kind).items()
    fields = "; ".join(f"{name}{'?' * (name in kind.__optional_keys__)}: {written(hint)}" for name, hint in hints)
    print(f"  type {kind.__name__} = {{ {fields} }};")
print("}")
