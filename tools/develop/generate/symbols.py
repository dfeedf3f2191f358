"""The library's version script, from the functions that the public headers declare."""

import re

from .headers import Header

NODE = re.compile(
    r"^(TENON_[\d.]+) \{\n    global:\n(.*?)(?=^    local:|^\})", re.DOTALL | re.MULTILINE
)


def version_script(script: str, headers: list[Header]) -> str:
    """Each symbol stays in the node that has it. New ones go into the last, which is unreleased."""
    *released, last = NODE.finditer(script)
    taken = {name for node in released for name in re.findall(r"\w+", node[2])}
    own = [header for header in headers if header.is_of_core]
    declared = {name for header in own for name in header.code.functions} - {"tenon_plugin"}
    rows = "".join(f"        {name};\n" for name in sorted(declared - taken))
    return script[: last.start(2)] + rows + script[last.end(2) :]
