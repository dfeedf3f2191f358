/* Ops that a plugin defines. With no reference, a kernel is held to its shape rule and to itself.
 */
#include "check/backend/family.h"
#include "common/arguments.h"
#include "common/descriptor.h"
#include "common/report.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* Unless --shape says what such an op takes, several shapes are offered. The variant is one of
 * these, with or without the bit for the inputs that are optional. */
enum { ALL_ALIKE, THEN_VECTORS, THEN_SCALARS, VARIANT_COUNT, WITH_OPTIONAL = 4 };

enum { MOTIF_NO_DATA = 1 };

static int32_t count_inputs(const session *self, int32_t variant) {
    const tenon_op_info *info = tenon_op_describe(self->op);
    if (!(variant & WITH_OPTIONAL)) {
        return MAX(info->min_inputs, self->options->shapes.count);
    }
    return info->max_inputs <= MAX_INPUTS ? info->max_inputs
                                          : MIN(info->min_inputs + 2, MAX_INPUTS);
}

/* A recipe of rank 0 has the shapes that the author gives, or no input. */
static void try_shape(session *self, trial recipe) {
    int32_t input_count = count_inputs(self, recipe.variant);
    int64_t passed = self->record->passed_calls;
    try_one(self, recipe);
    if (self->record->passed_calls == passed) {
        return;
    }
    if (recipe.rank > 0) {
        try_lengths(self, recipe, recipe.rank - 1);
    }
    try_layouts(self, recipe, input_count);
    try_broadcasts(self, recipe, input_count);
    trial other = recipe;
    other.motif = MOTIF_NO_DATA;
    try_one(self, other);
    if (tenon_op_describe(self->op)->flags & TENON_OP_IN_PLACE) {
        try_onto_input(self, recipe);
    }
    trial small = recipe;
    /* Sizes are equal, for an op that wants squares, and modest, for one whose work grows fast. */
    for (int32_t axis = 0; axis < recipe.rank; axis++) {
        recipe.sizes[axis] = recipe.rank == 1 ? 3001 : recipe.rank == 2 ? 97 : 21;
    }
    try_large(self, recipe);
    try_rivals(self, recipe);
    try_prepared(self, small, recipe);
}

static void try_variant(session *self, int32_t variant) {
    static const trial shapes[] = {{.rank = 1, .sizes = {6}},
                                   {.rank = 2, .sizes = {6, 6}},
                                   {.rank = 2, .sizes = {4, 10}},
                                   {.rank = 3, .sizes = {2, 4, 6}},
                                   {.rank = 4, .sizes = {2, 3, 4, 4}}};
    try_one(self, (trial){.rank = 1, .sizes = {1}, .variant = variant});
    for (int i = 0; i < CLI_COUNT(shapes); i++) {
        trial recipe = shapes[i];
        recipe.variant = variant;
        try_shape(self, recipe);
    }
}

static void try_plugin_op(session *self) {
    const tenon_op_info *info = tenon_op_describe(self->op);
    if (self->options->shapes.count > 0 || info->max_inputs == 0) {
        try_shape(self, (trial){0});
        return;
    }
    int32_t last = info->max_inputs > info->min_inputs ? WITH_OPTIONAL : 0;
    for (int32_t optional = 0; optional <= last; optional += WITH_OPTIONAL) {
        int32_t count = count_inputs(self, optional);
        if (info->kind == TENON_OP_ELEMENTWISE) {
            try_elementwise(self, (trial){.variant = optional}, count);
            continue;
        }
        for (int32_t variant = 0; variant < (count > 1 ? VARIANT_COUNT : 1); variant++) {
            try_variant(self, variant | optional);
        }
    }
}

static const char *guess_attribute(const session *self, const tenon_attr_def *def) {
    /* With no input, the attributes give the result's size. */
    bool is_size = def->required == TENON_IMPLIED || tenon_op_describe(self->op)->max_inputs == 0;
    switch (def->kind) {
    case TENON_ATTR_INT:
        return is_size ? "37" : "1";
    case TENON_ATTR_FLOAT:
        return "0.5";
    case TENON_ATTR_BOOL:
        return "true";
    case TENON_ATTR_INTS:
        return is_size ? "3,37" : "0";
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
        const char *value = attributes_find(&self->session->options->attrs, def->name);
        bool picks_case = (def->kind == TENON_ATTR_DTYPE && info->max_inputs == 0) ||
                          (def->kind == TENON_ATTR_DEVICE && cli_is_told_its_device(info));
        if (value == NULL && (picks_case || (def->required && !cli_default(info, def->name)))) {
            value = guess_attribute(self->session, def);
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
        inputs[i].tensor = NULL;
        if (input->type != NULL) {
            DLTensor view = {closed,  HOST, input->rank, input->type->dtype, input->shape,
                             strides, 0};
            inputs[i].tensor = scope_view(&self->scope, &view);
        }
    }
    text_set(&record->finding.input, "inputs whose data a shape rule must not read");
    record->fault_means = CAUSE_SHAPE_RULE;
    call_through_spy(self, SPY_RULE, inputs, outputs);
    record->fault_means = CAUSE_NONE;
    for (int32_t i = 0; i < MAX_OUTPUTS; i++) {
        tenon_release(outputs[i]);
    }
}

static cli_shape offered_shape(const trial *recipe, int32_t input) {
    int32_t variant = recipe->variant & ~WITH_OPTIONAL;
    cli_shape shape = {.rank = input == 0 || variant == ALL_ALIKE ? recipe->rank
                                                                  : variant == THEN_VECTORS};
    shape.rank = MIN(shape.rank, recipe->rank);
    memcpy(shape.sizes, recipe->sizes + recipe->rank - shape.rank,
           (size_t)shape.rank * sizeof *shape.sizes);
    return shape;
}

/* Makes them valid along any axis of the first input. */
static void bound_indices(const array *first, array *indices) {
    uint64_t bound = UINT64_MAX;
    for (int32_t axis = 0; axis < first->rank; axis++) {
        bound = MIN(bound, (uint64_t)MAX(first->shape[axis], 1));
    }
    for (int64_t i = 0; i < indices->count; i++) {
        uint64_t index = (uint64_t)fabsl(number_at(indices, i).re) % bound;
        store_number(indices->type, element_at(indices, i), (number){(long double)index, 0});
    }
}

static void add_inputs(problem *self, const tenon_op_info *info) {
    const session *owner = self->session;
    const cli_shapes *given = &owner->options->shapes;
    int32_t count = count_inputs(owner, self->trial.variant);
    for (int32_t i = 0; i < count; i++) {
        cli_shape shape =
            given->count > 0 ? *shape_of_input(given, i) : offered_shape(&self->trial, i);
        if (!self->is_elementwise && !(owner->binding.constants >> i & 1)) {
            shape.sizes[0] += self->trial.growth;
        }
        const element_type *type =
            shape.dtype.bits != 0 ? find_type(shape.dtype) : input_type(info, i, owner->type);
        array *input = add_input(self, type, shape.rank, shape.sizes, count);
        if (cli_role(info, i) == TENON_ROLE_INDEX && !self->is_elementwise) {
            bound_indices(&self->inputs[0], input);
        }
        input->type = shape.is_absent ? NULL : type;
    }
}

static bool pose_plugin_op(problem *self) {
    const tenon_op_info *info = tenon_op_describe(self->op);
    const trial *recipe = &self->trial;
    /* Shapes that are given may differ, and then elements do not pair up by their positions. */
    self->is_elementwise =
        info->kind == TENON_OP_ELEMENTWISE && self->session->options->shapes.count == 0;
    self->may_refuse = true;
    add_inputs(self, info);
    set_attributes(self, info);
    if (self->is_elementwise && !(info->flags & TENON_OP_BROADCASTS)) {
        add_output(self, result_type(info, self->session->type), recipe->rank, recipe->sizes);
        return true;
    }
    repeat_inputs(self);
    if (!take_constants(self) || !ask_for_outputs(self)) {
        return false;
    }
    if (recipe->motif == MOTIF_NO_DATA && self->has_rule &&
        self->session->device.device_type == kDLCPU) {
        offer_no_data(self);
    }
    return recipe->motif != MOTIF_NO_DATA;
}

const family plugin_op_family = {try_plugin_op, pose_plugin_op, NULL, TWIN_PLAIN, false};
