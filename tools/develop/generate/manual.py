"""The table of all ops in docs/ops.md."""

from .table import GROUPS, Attr, Op


def has_default(attr: Attr) -> bool:
    return attr.required is False or attr.default is not None


def call(op: Op) -> str:
    inputs = [each.name + "=None" * each.is_optional for each in op.inputs]
    attrs = [attr.name + f"={attr.default!r}" * has_default(attr) for attr in op.attrs]
    return f"`{op.name}({', '.join(inputs + attrs)})`"


def row(op: Op) -> str:
    dtypes = "all" if tuple(op.dtypes) == GROUPS else ", ".join(op.dtypes)
    dtypes = dtypes or ("any" if op.is_view else "its own")
    kind = "view" if op.is_view else "decomposed" if "decompose" in op.rules else "primitive"
    meaning = op.description
    for special in "|*<~[":
        meaning = meaning.replace(special, "\\" + special)
    return f"| {call(op)} | {meaning} | {dtypes} | {kind}{', elementwise' * op.is_plain} |\n"


def table(ops: list[Op]) -> str:
    return "| Op | Result | Dtypes | Kind |\n|---|---|---|---|\n" + "".join(map(row, ops))
