/* Ops that a plugin defines. With no reference, a kernel is held to its shape rule and to itself.
 */
#include "check/backend/family.h"
#include "common/attributes.h"
#include "common/report.h"

#include <string.h>

/* Nothing says what shapes such an op takes, so several are offered. The variant is one of these.
 */
enum { ALL_ALIKE, THEN_VECTORS, THEN_SCALARS, VARIANT_COUNT };

enum { MOTIF_NO_DATA = 1 };

static void try_shape(session *self, trial recipe, int32_t input_count) {
    int64_t passed = self->record->passed_calls;
    try_one(self, recipe);
    if (self->record->passed_calls == passed) {
        return;
    }
    try_lengths(self, recipe, recipe.rank - 1);
    try_layouts(self, recipe, input_count);
    try_broadcasts(self, recipe, input_count);
    trial other = recipe;
    other.motif = MOTIF_NO_DATA;
    try_one(self, other);
    /* Sizes are equal, for an op that wants squares, and modest, for one whose work grows fast. */
    for (int32_t axis = 0; axis < recipe.rank; axis++) {
        recipe.sizes[axis] = recipe.rank == 1 ? 3001 : recipe.rank == 2 ? 97 : 21;
    }
    try_large(self, recipe);
    try_rivals(self, recipe);
}

static void try_plugin_op(session *self) {
    const tenon_op_info *info = tenon_op_describe(self->op);
    if (info->kind == TENON_OP_ELEMENTWISE) {
        try_elementwise(self, (trial){0}, info->min_inputs);
        return;
    }
    static const trial shapes[] = {
        {.rank = 1, .sizes = {1}},       {.rank = 1, .sizes = {6}},
        {.rank = 2, .sizes = {6, 6}},    {.rank = 2, .sizes = {4, 10}},
        {.rank = 3, .sizes = {2, 4, 6}}, {.rank = 4, .sizes = {2, 3, 4, 4}}};
    for (int32_t variant = 0; variant < (info->min_inputs > 1 ? VARIANT_COUNT : 1); variant++) {
        for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
            trial recipe = shapes[i];
            recipe.variant = variant;
            if (recipe.rank == 1 && recipe.sizes[0] == 1) {
                try_one(self, recipe);
            } else {
                try_shape(self, recipe, info->min_inputs);
            }
        }
    }
}

const char *given_attribute(const check_options *options, const char *name) {
    size_t length = strlen(name);
    for (int i = options->attr_count - 1; i >= 0; i--) {
        if (strncmp(options->attrs[i], name, length) == 0 && options->attrs[i][length] == '=') {
            return options->attrs[i] + length + 1;
        }
    }
    return NULL;
}

static const char *guess_attribute(const session *self, tenon_attr_kind kind) {
    switch (kind) {
    case TENON_ATTR_FLOAT:
        return "0.5";
    case TENON_ATTR_BOOL:
        return "true";
    case TENON_ATTR_INTS:
        return "0";
    case TENON_ATTR_DTYPE:
        return self->type->name;
    case TENON_ATTR_DEVICE:
        return self->record->device;
    default:
        return "1";
    }
}

static void set_attributes(problem *self, const tenon_op_info *info) {
    for (const tenon_attr_def *def = info->attrs; def < info->attrs + info->attr_count; def++) {
        const char *value = given_attribute(self->session->options, def->name);
        if (value == NULL && def->required) {
            value = guess_attribute(self->session, def->kind);
        }
        if (value != NULL && attribute_set(self->attrs, def, value) == CLI_OK) {
            text_add(&self->note, "%s%s: %s", self->note.chars[0] ? ", " : "", def->name, value);
        }
    }
}

/* Runs the shape rule on inputs whose memory cannot be touched, as that of a device cannot. */
static void offer_no_data(problem *self) {
    check_case *record = self->session->record;
    operand inputs[MAX_INPUTS];
    tenon_tensor *outputs[MAX_OUTPUTS] = {NULL};
    int64_t strides[MAX_AXES] = {0};
    void *closed = scope_fenced(&self->scope, 0);
    for (int32_t i = 0; i < self->input_count; i++) {
        array *input = &self->inputs[i];
        DLTensor view = {closed, HOST, input->rank, input->type->dtype, input->shape, strides, 0};
        inputs[i].tensor = scope_view(&self->scope, &view);
    }
    text_set(&record->finding.input, "inputs whose data a shape rule must not read");
    record->fault_means = CAUSE_SHAPE_RULE;
    call_through_spy(self, SPY_SHAPES, inputs, outputs);
    record->fault_means = CAUSE_NONE;
    for (int32_t i = 0; i < MAX_OUTPUTS; i++) {
        tenon_release(outputs[i]);
    }
}

static bool pose_plugin_op(problem *self) {
    const tenon_op_info *info = tenon_op_describe(self->op);
    const trial *recipe = &self->trial;
    self->is_elementwise = info->kind == TENON_OP_ELEMENTWISE;
    self->may_refuse = true;
    for (int32_t i = 0; i < info->min_inputs; i++) {
        int32_t rank =
            i == 0 || recipe->variant == ALL_ALIKE ? recipe->rank : recipe->variant == THEN_VECTORS;
        add_input(self, self->session->type, rank, recipe->sizes + recipe->rank - rank,
                  info->min_inputs);
    }
    set_attributes(self, info);
    if (recipe->motif == MOTIF_NO_DATA) {
        if (self->session->device.device_type == kDLCPU) {
            offer_no_data(self);
        }
        return false;
    }
    if (self->is_elementwise) {
        add_output(self, self->session->type, recipe->rank, recipe->sizes);
        return true;
    }
    return ask_for_outputs(self);
}

const family plugin_op_family = {try_plugin_op, pose_plugin_op, NULL, TWIN_PLAIN, false};
