"""Reads core/ops/table.toml, whose first lines say what its keys mean."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GROUPS = ("bool", "integer", "float", "complex")
INPUT = re.compile(r"(\w+)(\?|\.\.\.)?(?:: (condition|index|own))?")
RULES = ("infer", "arrange", "decompose", "run", "delegate")


@dataclass(frozen=True)
class Input:
    name: str
    role: str
    is_optional: bool
    repeats: bool


@dataclass(frozen=True)
class Attr:
    name: str
    kind: str
    help: str
    default: bool | int | float | str | list[int] | None = None
    required: bool | str = False
    c_negated: str | None = None

    @property
    def is_implied(self) -> bool:
        return self.required == "implied"


@dataclass(frozen=True)
class Op:
    name: str
    help: str
    inputs: list[Input]
    outputs: list[str]
    dtypes: list[str]
    attrs: list[Attr]
    flags: list[str]
    rules: dict[str, str]
    example: tuple[str, str]
    details: str = ""
    result: str = "same"
    formula: str | None = None
    cost: int = 0
    c_attrs: list[str] | None = None
    c_options: bool = False
    c_into: str | None = None

    @property
    def is_view(self) -> bool:
        return "makes_views" in self.flags

    @property
    def is_variadic(self) -> bool:
        return any(each.repeats for each in self.inputs)

    @property
    def is_elementwise(self) -> bool:
        return "run" not in self.rules and ("infer" not in self.rules or "broadcasts" in self.flags)

    @property
    def is_plain(self) -> bool:
        """Whether it is a function of one element of each input, with nothing more to it."""
        return self.is_elementwise and not self.flags and not self.attrs

    @property
    def description(self) -> str:
        return f"{self.help}. {self.details}".strip()


def parse_input(text: str) -> Input:
    match = INPUT.fullmatch(text)
    if match is None:
        raise ValueError(f"cannot read the input {text!r}")
    return Input(match[1], match[3] or "shared", match[2] == "?", match[2] == "...")


def parse_dtypes(text: str) -> list[str]:
    groups = list(GROUPS) if text == "all" else [name for name in text.split(", ") if name]
    if not set(groups) <= set(GROUPS):
        raise ValueError(f"the dtypes {text!r} are not among {', '.join(GROUPS)}")
    return groups


def parse_op(name: str, row: dict[str, Any]) -> Op:
    if "formula" in row:
        row["decompose"] = "decompose_formula"
    try:
        return Op(
            name=name,
            inputs=[parse_input(each) for each in row.pop("inputs").split(", ") if each],
            outputs=row.pop("outputs", "out").split(", "),
            dtypes=parse_dtypes(row.pop("dtypes", "")),
            attrs=[Attr(**each) for each in row.pop("attrs", [])],
            flags=row.pop("flags", []),
            rules={rule: row.pop(rule) for rule in RULES if rule in row},
            **row,
        )
    except (KeyError, TypeError, ValueError) as error:
        raise SystemExit(f"core/ops/table: [{name}]: {error!r}") from error


def read_table(root: Path) -> list[Op]:
    def read(name: str) -> dict[str, Any]:
        return tomllib.loads((root / f"core/ops/{name}.toml").read_text(encoding="utf-8"))

    families = [read(f"table/{family}") for family in read("table")["families"]]
    return [parse_op(name, row) for rows in families for name, row in rows.items()]
