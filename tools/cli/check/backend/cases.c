/* A backend's cases: one for each op and dtype that it claims. */
#include "check/backend/family.h"
#include "common/arguments.h"
#include "common/records.h"

#include <stdio.h>
#include <string.h>

enum { HOST_SIZE = 200000, DEVICE_SIZE = 5000 };

typedef struct {
    const check_options *options;
    check_board *board;
    const check_case *model;
    const tenon_backend *backend;
} listing;

static const family *family_of(const char *op) {
    static const struct {
        const char *op;
        const family *family;
    } named[] = {
        {"cast", &cast_family},
        {"fill", &fill_family},
        {"take", &take_family},
        {"concat", &concat_family},
        {"sum", &reduce_family},
        {"prod", &reduce_family},
        {"mean", &reduce_family},
        {"max", &reduce_family},
        {"min", &reduce_family},
        {"argmax", &reduce_family},
        {"argmin", &reduce_family},
        {"softmax", &softmax_family},
        {"matmul", &matmul_family},
        {"layer_norm", &layer_norm_family},
        {"expression", &expression_family},
    };
    for (int i = 0; i < CLI_COUNT(named); i++) {
        if (strcmp(named[i].op, op) == 0) {
            return named[i].family;
        }
    }
    return find_formula(op) != NULL ? &elementwise_family
           : strchr(op, '.')        ? &plugin_op_family
                                    : NULL;
}

static bool takes(const char *op, const element_type *type) {
    const formula *elementwise = find_formula(op);
    const family *own = family_of(op);
    return !type->is_only_moved ||
           (elementwise != NULL ? elementwise->accuracy == MOVES : own && own->moves_any_dtype);
}

static bool is_view(const char *name) {
    const tenon_op *op = NULL;
    return tenon_find_op(name, &op) == TENON_OK && tenon_op_describe(op)->kind == TENON_OP_VIEW;
}

static void list_op(const listing *self, const char *op) {
    const check_options *options = self->options;
    DLDataType wanted = {0, 0, 0};
    if (is_view(op) || (options->op != NULL && strcmp(options->op, op) != 0) ||
        (options->dtype != NULL && tenon_parse_dtype(options->dtype, &wanted) != TENON_OK)) {
        return;
    }
    for (const element_type *type = element_types; type < element_types + TYPE_COUNT; type++) {
        void *ctx = NULL;
        text_set(&self->board->survey_step, "the lookup of %s %s", op, type->name);
        if ((options->dtype == NULL || find_type(wanted) == type) && takes(op, type) &&
            tenon_host_services()->find_kernel(self->backend, op, type->dtype, &ctx) != NULL) {
            check_case *added = add_case(self->board, OF_BACKEND, self->model->subject, op);
            memcpy(added->device, self->model->device, sizeof added->device);
            snprintf(added->dtype, sizeof added->dtype, "%s", type->name);
            if (family_of(op) == NULL) {
                added->outcome = OUTCOME_SKIPPED;
                text_set(&added->finding.detail, "the checker has no reference for it");
            }
        }
    }
}

static void visit_op(void *ctx, const tenon_field *fields, int32_t field_count) {
    list_op(ctx, cli_field(fields, field_count, "name"));
}

void list_backend_cases(const check_options *options, check_board *board, const check_case *model) {
    listing self = {options, board, model, NULL};
    text_set(&board->survey_step, "starting the backend %s", model->subject);
    tenon_status status = tenon_find_backend(model->subject, &self.backend);
    if (status != TENON_OK) {
        check_case *failed = add_case(board, OF_BACKEND, model->subject, "start");
        succeeds(failed, CAUSE_START, status);
        failed->outcome = OUTCOME_FAILED;
        return;
    }
    tenon_inspect("ops", visit_op, &self);
    list_op(&self, "expression");
}

void run_backend_case(const check_options *options, check_case *record) {
    DLDataType dtype = {0, 0, 0};
    tenon_parse_dtype(record->dtype, &dtype);
    session self = {.options = options,
                    .record = record,
                    .family = family_of(record->name),
                    .type = find_type(dtype),
                    .formula = find_formula(record->name),
                    .device = device_of(record)};
    self.is_brief = self.device.device_type != kDLCPU;
    self.large_size = options->size != 0 ? options->size : self.is_brief ? DEVICE_SIZE : HOST_SIZE;
    if (!succeeds(record, CAUSE_START, aim_spy(&self)) ||
        (self.family != &expression_family &&
         !succeeds(record, CAUSE_ERROR, tenon_find_op(record->name, &self.op)))) {
        return;
    }
    self.family->try_all(&self);
    if (has_failed(&self) || record->passed_calls > 0) {
        return;
    }
    /* A backend may claim more than the core lets through, such as every op for every dtype. */
    bool is_void = self.refusals > 0 && self.family != &plugin_op_family;
    record->outcome = record->declined_calls > 0 ? OUTCOME_DECLINED
                      : is_void                  ? OUTCOME_VOID
                                                 : OUTCOME_SKIPPED;
    if (record->outcome == OUTCOME_SKIPPED && self.refusals == 0) {
        text_set(&record->finding.detail, "no call reached the kernel");
    }
}
