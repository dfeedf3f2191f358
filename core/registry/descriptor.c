#include "registry/descriptor.h"

#include "registry/discovery.h"
#include "call/elementwise.h"

#include <stdio.h>

static tenon_status run_shape_rule(struct call *call) {
    const tenon_op_def *def =
        &((const struct plugin_op *)((const char *)call->op - offsetof(struct plugin_op, op)))->def;
    TRY(call_find_device(call));
    const DLTensor *const *inputs = descriptions(call->inputs);
    tenon_result results[MAX_OUTPUTS];
    memset(results, 0, (size_t)call->output_count * sizeof *results);
    uint32_t mark = error_mark();
    tenon_status status = def->infer(def->ctx, inputs, call->input_count, call->attrs, results);
    if (status != TENON_OK) {
        return FAIL(status, "%s: %s", call_name(call), reason_since(mark));
    }
    for (int32_t i = 0; i < call->output_count; i++) {
        TRY(call_make_output(call, i, &results[i], NULL));
    }
    tenon_kernel_args args = call_arguments(call);
    return call_launch(call, inputs[0]->dtype, &args);
}

static tenon_status check_def(const tenon_op_def *def) {
    enum { MAX_ATTRS = 64 };
    TRY(check_name("op", def->name, "."));
    const char *dot = strchr(def->name, '.');
    if (!dot || dot == def->name || !dot[1]) {
        return FAIL(TENON_INVALID, "the op \"%s\" must be named VENDOR.NAME", def->name);
    }
    if (def->min_inputs < 1 || def->max_inputs < def->min_inputs || def->max_inputs > MAX_INPUTS ||
        def->output_count < 1 || def->output_count > (def->infer ? MAX_OUTPUTS : 1)) {
        return FAIL(
            TENON_INVALID,
            "the op \"%s\" has %d to %d inputs and %d outputs; an op has 1 to %d inputs and "
            "1 to %d outputs, and only 1 without `infer`",
            def->name, def->min_inputs, def->max_inputs, def->output_count, MAX_INPUTS,
            MAX_OUTPUTS);
    }
    if (def->attr_count < 0 || def->attr_count > MAX_ATTRS || (def->attr_count && !def->attrs)) {
        return FAIL(TENON_INVALID, "the op \"%s\" must list 0 to %d attributes", def->name,
                    MAX_ATTRS);
    }
    for (int32_t i = 0; i < def->attr_count; i++) {
        TRY(check_name("attribute", def->attrs[i].name, ""));
        if (def->attrs[i].kind < TENON_ATTR_INT || def->attrs[i].kind > TENON_ATTR_TEXT) {
            return FAIL(TENON_INVALID,
                        "the attribute \"%s\" of the op \"%s\" has the unknown kind %d",
                        def->attrs[i].name, def->name, def->attrs[i].kind);
        }
    }
    return TENON_OK;
}

tenon_status plugin_op_register(const tenon_op_def *def, const tenon_op **out) {
    if (out) {
        *out = NULL;
    }
    tenon_op_def own;
    TRY(copy_table("tenon_op_def", &own, sizeof own, def, offsetof(tenon_op_def, infer)));
    TRY(check_def(&own));
    TRY(plugin_in_init() ? TENON_OK : discover());

    struct text inputs;
    text_start(&inputs);
    for (int32_t i = 0; i < own.max_inputs; i++) {
        text_add(&inputs, "%sx%d", i ? ", " : "", i);
    }
    size_t string_bytes = kept_size(own.help) + kept_size(inputs.data);
    for (int32_t i = 0; i < own.attr_count; i++) {
        string_bytes += kept_size(own.attrs[i].name) + kept_size(own.attrs[i].help);
    }
    char *room;
    struct plugin_op *op =
        entry_new(OPS, sizeof *op + (size_t)own.attr_count * sizeof(tenon_attr_def), own.name,
                  string_bytes, &room);
    if (!op) {
        return TENON_NO_MEMORY;
    }
    for (int32_t i = 0; i < own.attr_count; i++) {
        op->attrs[i] = own.attrs[i];
        op->attrs[i].name = entry_keep(&room, own.attrs[i].name);
        op->attrs[i].help = entry_keep(&room, own.attrs[i].help);
    }
    op->def = own;
    op->op = (tenon_op){
        .info = {sizeof(tenon_op_info), op->entry.name, NULL, NULL,
                 own.infer ? TENON_OP_SHAPED : TENON_OP_ELEMENTWISE, own.min_inputs, own.max_inputs,
                 own.output_count, op->attrs, own.attr_count},
        .run = own.infer ? run_shape_rule : run_elementwise,
        .id = OP_PLUGIN,
        .types = ALL_TYPES,
    };
    op->op.info.help = entry_keep(&room, own.help);
    op->op.info.inputs = entry_keep(&room, inputs.data);
    TRY(registry_add(&op->entry));
    if (out) {
        *out = &op->op;
    }
    return TENON_OK;
}
