"""The ops' part of the Python package: their stubs, and what their docstrings add to the help."""

import ast
import json

from .table import Attr, Input, Op

TYPES = {
    "int": "SupportsIndex",
    "bool": "bool",
    "float": "float",
    "ints": "_Integers",
    "dtype": "_Dtype",
    "device": "_Device",
    "text": "str",
}


def input_parameter(each: Input, is_own: bool) -> str:
    kind = "Tensor" if is_own else "_Operand"
    if each.repeats:
        return f"xs: Sequence[{kind}]"
    kind += " | _Nested" * (each.role == "index")
    return f"{each.name}: {kind}" + " | None = None" * each.is_optional


def attr_parameter(attr: Attr) -> str:
    if attr.default is not None:
        return f"{attr.name}: {TYPES[attr.kind]} = ..."
    return f"{attr.name}: {TYPES[attr.kind]}" + " | None = None" * (attr.required is not True)


def overload(op: Op, is_own: bool) -> str:
    """The first operand that has an exchange table gives the type of the result."""
    parameters = [input_parameter(each, is_own and not i) for i, each in enumerate(op.inputs)]
    parameters += map(attr_parameter, op.attrs)
    if any(attr.name == "shape" and attr.is_implied for attr in op.attrs):
        parameters.append("dtype: _Dtype = None")  # of a Python number, with no tensor beside it
    if not op.is_view:
        parameters += ["*", "out: Tensor | None = None" if is_own else "out: Any = None"]
    return (
        f"@overload\ndef {op.name}({', '.join(parameters)}) -> {'Tensor' if is_own else 'Any'}: ..."
    )


def stubs(ops: list[Op]) -> str:
    return "".join(f"{overload(op, is_own)}\n" for op in ops for is_own in (True, False))


class ListsAsTensors(ast.NodeTransformer):
    def visit_List(self, node: ast.List) -> ast.expr:
        return ast.parse(f"tenon.asarray({ast.unparse(node)})", mode="eval").body


def example_arguments(op: Op) -> str:
    return ast.unparse(ListsAsTensors().visit(ast.parse(f"f({op.example[0]})")))[2:-1]


def docstring_parts(ops: list[Op]) -> str:
    rows = [(op.name, op.details, example_arguments(op), op.example[1]) for op in ops]
    body = "".join(f"{{{', '.join(map(json.dumps, row))}}},\n" for row in rows)
    return f"""#ifndef TENON_PYTHON_EXAMPLES_H
#define TENON_PYTHON_EXAMPLES_H

static const struct {{
    const char *name;
    const char *details;
    const char *arguments;
    const char *result;
}} examples[] = {{
{body}}};

#endif
"""
