"""Reads the declarations of the public headers, for the reference and for the ABI check.

It relies on their layout, which clang-format keeps: a declaration starts in the first column, and a
blank line ends each group of declarations that share a comment.
"""

import re
from dataclasses import dataclass
from pathlib import Path

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
GROUP = re.compile(r"^/\*\*(.*?)\*/\n(.*?)\n\n(?=\S)", re.DOTALL | re.MULTILINE)
INLINE = re.compile(r"^static inline [^;(]*?\b(tenon_\w+)\(", re.MULTILINE)
FUNCTION = re.compile(r"^(?:TENON_API|__attribute__)\b[^;]*?\b(tenon_\w+)\(", re.MULTILINE)
LINKED_IN = re.compile(r"^const tenon_plugin_def \*(tenon_\w+)\(", re.MULTILINE)
STRUCT = re.compile(r"^typedef (?:struct|union) \{(.*?)^\} (\w+);", re.DOTALL | re.MULTILINE)
TYPEDEF = re.compile(r"^typedef [^{;]*;", re.MULTILINE)
ENUM = re.compile(r"^enum \{(.*?)\};", re.DOTALL | re.MULTILINE)
MACRO = re.compile(r"^#define (TENON_\w+)", re.MULTILINE)
NUMBER_MACRO = re.compile(r"^#define (TENON_\w+) \d+$", re.MULTILINE)


def declared_name(declaration: str) -> str:
    """The name in a typedef or a field, which may be a function pointer or an array."""
    match = re.search(r"\(\*(\w+)\)", declaration) or re.search(
        r"(\w+)(\[\w+\])?;?\s*$", declaration
    )
    if match is None:
        raise ValueError(f"cannot find the name in: {declaration}")
    return match[1]


@dataclass(frozen=True)
class Code:
    """Some C declarations."""

    text: str

    @property
    def bare(self) -> str:
        return COMMENT.sub("", self.text)

    @property
    def functions(self) -> list[str]:
        return FUNCTION.findall(self.bare)

    @property
    def structs(self) -> dict[str, list[str]]:
        """Each struct's fields."""
        return {
            name: [declared_name(field) for field in body.split(";")[:-1]]
            for body, name in STRUCT.findall(self.bare)
        }

    @property
    def typedefs(self) -> list[str]:
        """All type names but those in `structs`."""
        return [declared_name(typedef) for typedef in TYPEDEF.findall(self.bare)]

    @property
    def constants(self) -> list[str]:
        """Enumerators, and macros that are a number."""
        enumerators = [
            item.split("=")[0].strip()
            for body in ENUM.findall(self.bare)
            for item in body.split(",")
        ]
        return [name for name in enumerators if name] + NUMBER_MACRO.findall(self.bare)

    @property
    def names(self) -> list[str]:
        """What a reader would look these declarations up by."""
        main = [*self.functions, *self.structs, *self.typedefs, *MACRO.findall(self.bare)]
        main += INLINE.findall(self.bare) + LINKED_IN.findall(self.bare)
        return main or self.constants


@dataclass(frozen=True)
class Header:
    name: str
    code: Code

    @property
    def is_of_core(self) -> bool:
        """Whether its functions are in libtenon, and not in libtenon-io."""
        return self.name not in {"tenon/io.h", "tenon/json.h"}

    @property
    def introduction(self) -> str:
        return self.code.text[2 : self.code.text.index("*/")]

    @property
    def groups(self) -> list[tuple[str, Code]]:
        """Each /** comment, with the declarations under it."""
        return [(comment, Code(code)) for comment, code in GROUP.findall(self.code.text)]


def read_headers(include: Path) -> list[Header]:
    """Every header under `include`, each after those that it includes."""
    headers: dict[str, Header] = {}

    def read(name: str) -> None:
        if name not in headers:
            text = (include / name).read_text(encoding="utf-8")
            for needed in re.findall(r"^#include <(tenon/\w+\.h)>", text, re.MULTILINE):
                read(needed)
            headers[name] = Header(name, Code(text))

    for path in sorted(include.glob("tenon/*.h")):
        read(path.relative_to(include).as_posix())
    return list(headers.values())
