"""The ops' descriptors, and the lists of elementwise ops that the plugins are built on."""

import json

from .table import GROUPS, Attr, Op

DTYPE_SETS = {
    "bool": "TENON_BOOLS",
    "integer": "TENON_SIGNED | TENON_UNSIGNED",
    "float": "TENON_FLOATS",
    "complex": "TENON_COMPLEX",
}
PROTOTYPES = {
    "infer": "void *ctx, const DLTensor *const *inputs, int32_t input_count, "
    "const tenon_attrs *attrs, tenon_result *results",
    "arrange": "void *ctx, const tenon_kernel_args *args",
    "decompose": "void *ctx, const tenon_op_args *args",
    "run": "void *ctx, const tenon_op_args *args",
}


def quoted(text: str) -> str:
    return json.dumps(text)


def array(kind: str, items: list[str]) -> str:
    return f"(const {kind}[]){{{', '.join(items)}}}"


def attr_def(attr: Attr) -> str:
    need = "IMPLIED" if attr.is_implied else "REQUIRED" if attr.required else "OPTIONAL"
    return f'{{"{attr.name}", TENON_ATTR_{attr.kind.upper()}, TENON_{need}, {quoted(attr.help)}}}'


def default(attr: Attr) -> str:
    if isinstance(attr.default, list):
        value = f".list = {{{len(attr.default)}, {array('int64_t', list(map(str, attr.default)))}}}"
    elif isinstance(attr.default, str):
        value = f".text = {quoted(attr.default)}"
    else:
        value = (
            f".real = {attr.default}" if attr.kind == "float" else f".integer = {attr.default:d}"
        )
    return f'{{"{attr.name}", TENON_ATTR_{attr.kind.upper()}, {{{value}}}}}'


def descriptor(op: Op) -> str:
    roles = [
        f"TENON_ROLE_{each.role.upper()}" + " | TENON_ROLE_OPTIONAL" * each.is_optional
        for each in op.inputs
    ]
    defaults = [default(attr) for attr in op.attrs if attr.default is not None]
    has_usual_roles = op.is_elementwise and set(roles) == {"TENON_ROLE_SHARED"}
    fields = {
        "struct_size": "sizeof(tenon_op_def)",
        "name": quoted(op.name),
        "help": quoted(op.help),
        "inputs": quoted(", ".join(each.name for each in op.inputs)),
        "roles": roles and not has_usual_roles and array("tenon_role", roles),
        "min_inputs": sum(not each.is_optional for each in op.inputs),
        "max_inputs": "INT32_MAX" if op.is_variadic else len(op.inputs),
        "output_count": 1,
        "dtypes": "TENON_ALL_DTYPES"
        if tuple(op.dtypes) == GROUPS
        else " | ".join(DTYPE_SETS[group] for group in op.dtypes),
        "result": op.result != "same" and f"TENON_RESULT_{op.result.upper()}",
        "flags": " | ".join(f"TENON_OP_{flag.upper()}" for flag in op.flags),
        "attr_count": len(op.attrs),
        "attrs": op.attrs and array("tenon_attr_def", [attr_def(attr) for attr in op.attrs]),
        "default_count": len(defaults),
        "defaults": defaults and array("tenon_attr", defaults),
        **op.rules,
    }
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items() if value) + "},"


def descriptors_source(ops: list[Op]) -> str:
    rows = "\n".join(map(descriptor, ops))
    return f"""#include "descriptors.h"

const tenon_host *op_host;

const tenon_op_def op_descriptors[OP_COUNT] = {{
{rows}
}};
"""


def descriptors_header(ops: list[Op]) -> str:
    ids = "".join(f"OP_{op.name.upper()},\n" for op in ops)
    rules = {function: rule for op in ops for rule, function in op.rules.items()}
    prototypes = "".join(f"tenon_status {name}({PROTOTYPES[rules[name]]});\n" for name in rules)
    return f"""#ifndef OPS_DESCRIPTORS_H
#define OPS_DESCRIPTORS_H

#include <tenon/plugin.h>

enum op_id {{
{ids}OP_COUNT,
OP_OTHER = OP_COUNT,
}};

#pragma GCC visibility push(hidden)

/* Whoever registers the descriptors sets `op_host` first. */
extern const tenon_op_def op_descriptors[OP_COUNT];
extern const tenon_host *op_host;

{prototypes}
#pragma GCC visibility pop

#endif
"""


def macro(name: str, ops: list[Op]) -> str:
    rows = [f"    X({op.name.upper()}, {op.name}, {len(op.inputs)})" for op in ops]
    return " \\\n".join([f"#define {name}(X)", *rows]) + "\n"


def formula_lists(ops: list[Op]) -> str:
    ops = [op for op in ops if op.has_formula]
    lists = [macro("ELEMENTWISE_OPS", ops)] + [
        macro(f"{group.upper()}_OPS", [op for op in ops if group in op.dtypes]) for group in GROUPS
    ]
    body = "\n".join(lists)
    return f"""#ifndef COMMON_OP_LISTS_H
#define COMMON_OP_LISTS_H

/* The elementwise ops that have a formula, and those of them that take each group of dtypes.
 * X(ID, name, inputs) */

/* clang-format off */
{body}/* clang-format on */

#endif
"""
