/* Elementwise ops, and cast and fill. */
#include "check/backend/family.h"
#include "common/descriptor.h"

#include <string.h>

const element_type *input_type(const tenon_op_info *info, int32_t input, const element_type *type) {
    tenon_role role = cli_role(info, input);
    return role == TENON_ROLE_CONDITION ? TYPE(BOOL)
           : role == TENON_ROLE_INDEX   ? TYPE(INT64)
                                        : type;
}

const element_type *result_type(const tenon_op_info *info, const element_type *type) {
    return info->result == TENON_RESULT_BOOL   ? TYPE(BOOL)
           : info->result == TENON_RESULT_REAL ? part_type(type)
                                               : type;
}

static trial vector_of(trial recipe, int64_t length, value_kind values) {
    recipe.rank = 1;
    recipe.sizes[0] = length;
    recipe.values = values;
    return recipe;
}

static trial matrix_of(trial recipe, int64_t rows, int64_t columns) {
    recipe.rank = 2;
    recipe.sizes[0] = rows;
    recipe.sizes[1] = columns;
    return recipe;
}

static trial laid_out(trial recipe, layout kind, unsigned operands) {
    recipe.layout = kind;
    recipe.operands = operands;
    return recipe;
}

/* Kernels have paths of their own for a scalar, and for particular ones such as a power of 2. */
static void try_scalars(session *self, trial recipe, int32_t input_count) {
    recipe = vector_of(recipe, 69, VALUES_MIXED);
    recipe.repeated_axes = 1;
    for (int i = 0; input_count > 1 && i < (self->is_brief ? 2 : 12); i++) {
        unsigned operands = i % 4 == 1 ? FIRST_INPUT : i % 4 == 3 ? SECOND_INPUT : INPUTS - 1;
        try_one(self, laid_out(recipe, LAYOUT_HOST_SCALAR, operands));
    }
}

static void try_in_place(session *self, trial recipe, int32_t input_count) {
    for (recipe.in_place = 1; recipe.in_place <= input_count; recipe.in_place++) {
        try_one(self, vector_of(recipe, 133, VALUES_ORDINARY));
        if (!self->is_brief) {
            try_one(self, vector_of(recipe, 21, VALUES_MIXED));
            try_one(self, laid_out(matrix_of(recipe, 3, 19), LAYOUT_STEPPED, ALL));
        }
    }
}

void try_elementwise(session *self, trial recipe, int32_t input_count) {
    try_lengths(self, vector_of(recipe, 0, VALUES_ORDINARY), 0);
    try_one(self, vector_of(recipe, special_combinations(self->type, input_count), VALUES_SPECIAL));
    try_one(self, vector_of(recipe, VALUE_PERIOD, VALUES_WIDE));
    if (!self->is_brief) {
        try_one(self, recipe);
        for (int64_t length = 3; length < 64; length += 12) {
            try_one(self, vector_of(recipe, length, VALUES_MIXED));
            try_one(self, laid_out(vector_of(recipe, length, VALUES_ORDINARY), LAYOUT_FENCED, ALL));
        }
    }
    try_layouts(self, matrix_of(recipe, 3, 37), input_count);
    try_broadcasts(self, matrix_of(recipe, 3, 37), input_count);
    try_scalars(self, recipe, input_count);
    try_in_place(self, recipe, input_count);

    trial cube = recipe;
    cube.rank = 4;
    memcpy(cube.sizes, (int64_t[]){2, 5, 7, 3}, sizeof cube.sizes);
    cube.values = VALUES_MIXED;
    try_one(self, laid_out(cube, LAYOUT_COLUMNS, FIRST_INPUT));
    try_one(self, laid_out(matrix_of(recipe, 67, 71), LAYOUT_TRANSPOSED, FIRST_INPUT));

    try_large(self, vector_of(recipe, self->large_size + 3, VALUES_ORDINARY));
    if (self->type == TYPE(FLOAT32) || self->type == TYPE(UINT8)) {
        trial table = matrix_of(recipe, self->large_size / 517 + 1, 517);
        try_large(self, laid_out(table, LAYOUT_TRANSPOSED, FIRST_INPUT));
        try_large(self, laid_out(table, LAYOUT_PADDED, ALL));
    }
    try_sharing(self, vector_of(recipe, rival_size(self), VALUES_ORDINARY));
}

bool judge_elements(problem *self, expectation (*reference)(const problem *self, int64_t index)) {
    const array *output = &self->outputs[0];
    int64_t fresh = output->count;
    if (fresh > VALUE_PERIOD && self->trial.values != VALUES_SPECIAL &&
        self->trial.repeated_axes == 0) {
        fresh = VALUE_PERIOD;
    }
    for (int64_t i = 0; i < fresh; i++) {
        if (!expect(self, i, reference(self, i))) {
            return false;
        }
    }
    size_t rest = (size_t)(output->count - fresh) * output->type->size;
    if (memcmp(element_at(output, fresh), output->data, rest) == 0) {
        return true;
    }
    for (int64_t i = fresh; i < output->count; i++) {
        const unsigned char *earlier = element_at(output, i - fresh);
        if (!is_tolerated(self, output->type, element_at(output, i), earlier)) {
            return expect(self, i, reference(self, i)) &&
                   reject_element(self, CAUSE_INCONSISTENT, 0, i, earlier);
        }
    }
    return true;
}

static void try_formula(session *self) {
    try_elementwise(self, (trial){0}, tenon_op_describe(self->op)->min_inputs);
}

static bool pose_formula(problem *self) {
    const formula *op = self->session->formula;
    const element_type *type = self->session->type;
    trial *recipe = &self->trial;
    self->is_elementwise = true;
    self->is_inexact = !is_exact(op, type);
    /* No rule says what such ops make of complex infinities, or of parts that overflow. */
    if (self->is_inexact && type->kind == KIND_COMPLEX) {
        recipe->values = VALUES_ORDINARY;
    }
    const tenon_op_info *info = tenon_op_describe(self->op);
    for (int32_t i = 0; i < info->min_inputs; i++) {
        add_input(self, input_type(info, i, type), recipe->rank, recipe->sizes, info->min_inputs);
    }
    add_output(self, result_type(info, type), recipe->rank, recipe->sizes);
    return true;
}

static expectation formula_reference(const problem *self, int64_t index) {
    number inputs[3] = {{0, 0}};
    for (int32_t i = 0; i < self->input_count; i++) {
        inputs[i] = number_at(&self->inputs[i], index);
    }
    return apply_formula(self->session->formula, self->session->type, inputs);
}

void accept_moved_bools(problem *self) {
    array *output = &self->outputs[0];
    if (output->type->kind == KIND_BOOL && self->trial.values != VALUES_ORDINARY) {
        for (int64_t i = 0; i < output->count; i++) {
            output->data[i] = output->data[i] != 0;
        }
    }
}

static bool judge_formula(problem *self) {
    if (self->session->formula->accuracy == MOVES) {
        accept_moved_bools(self);
    }
    return judge_elements(self, formula_reference);
}

const family elementwise_family = {try_formula, pose_formula, judge_formula, TWIN_MIRRORED, false};

/* The variant is the dtype to cast to. */
static void try_casts(session *self) {
    trial recipe = {0};
    for (recipe.variant = 0; recipe.variant < FLOAT8; recipe.variant++) {
        try_one(self, vector_of(recipe, 131, VALUES_ORDINARY));
        try_one(self, vector_of(recipe, 3 * special_combinations(self->type, 1), VALUES_SPECIAL));
        if (!self->is_brief) {
            try_one(self, vector_of(recipe, VALUE_PERIOD, VALUES_WIDE));
            try_one(self, laid_out(vector_of(recipe, 19, VALUES_MIXED), LAYOUT_FENCED, ALL));
            try_one(self, laid_out(matrix_of(recipe, 3, 19), LAYOUT_STEPPED, ALL));
        }
    }
    recipe.variant = self->type == TYPE(FLOAT32) ? FLOAT16 : FLOAT32;
    try_elementwise(self, recipe, 1);
}

static bool pose_cast(problem *self) {
    const trial *recipe = &self->trial;
    self->is_elementwise = true;
    add_input(self, self->session->type, recipe->rank, recipe->sizes, 1);
    add_output(self, TYPE(recipe->variant), recipe->rank, recipe->sizes);
    return true;
}

static expectation cast_reference(const problem *self, int64_t index) {
    const array *input = &self->inputs[0];
    return (expectation){apply_cast(input->type, self->outputs[0].type, number_at(input, index)),
                         0};
}

static bool judge_cast(problem *self) {
    return judge_elements(self, cast_reference);
}

const family cast_family = {try_casts, pose_cast, judge_cast, TWIN_NONE, false};

static void try_fills(session *self) {
    /* The value is on the host, as tenon_scalar() makes it, or else on the device. */
    trial recipe = {.rank = 1, .values = VALUES_WIDE};
    try_lengths(self, laid_out(recipe, LAYOUT_HOST_SCALAR, FIRST_INPUT), 0);
    try_layouts(self, matrix_of(recipe, 3, 37), 1);
    try_large(self, vector_of(recipe, self->large_size + 3, VALUES_WIDE));
    try_sharing(self, vector_of(recipe, rival_size(self), VALUES_WIDE));
}

static bool pose_fill(problem *self) {
    add_input(self, self->session->type, 0, NULL, 1);
    add_output(self, self->session->type, self->trial.rank, self->trial.sizes);
    return true;
}

static bool judge_fill(problem *self) {
    for (int64_t i = 0; i < self->outputs[0].count; i++) {
        if (!expect_copy(self, i, self->inputs[0].data)) {
            return false;
        }
    }
    return true;
}

const family fill_family = {try_fills, pose_fill, judge_fill, TWIN_NONE, true};
