/* An unlisted backend that passes every call on to the backend under test, and watches. */
#include "check/backend/trial.h"

#include <string.h>

typedef struct {
    problem *problem;
    spy_mode mode;
    spy_report report;
} watch;

static const tenon_backend *target, *spy;
static DLDeviceType spy_device;
/* NULL while the kernel under test runs, whose own calls of ops must go their usual way. */
static _Thread_local watch *current;

static tenon_status forward(const tenon_kernel_args *args, DLDataType dtype) {
    void *ctx = NULL;
    tenon_kernel kernel = tenon_host_services()->find_kernel(target, args->op, dtype, &ctx);
    return kernel != NULL ? kernel(ctx, args) : TENON_UNSUPPORTED;
}

static void keep_program(problem *self, const tenon_program *program) {
    size_t bytes = (size_t)program->node_count * sizeof(tenon_node);
    self->program.nodes = memcpy(scope_allocate(&self->scope, bytes), program->nodes, bytes);
    self->program.node_count = program->node_count;
}

static tenon_status intercept(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    DLDataType dtype = args->inputs[strcmp(args->op, "select") == 0]->dtype;
    watch *self = current;
    if (self == NULL) {
        return forward(args, dtype);
    }
    const session *owner = self->problem->session;
    bool is_subject = strcmp(args->op, owner->record->name) == 0;
    if (self->mode == SPY_SHAPES) {
        return TENON_OK;
    }
    if (is_subject && self->mode == SPY_SPLIT) {
        return TENON_UNSUPPORTED;
    }
    if (args->program != NULL) {
        keep_program(self->problem, args->program);
    }
    current = NULL;
    tenon_status status = forward(args, is_subject ? owner->type->dtype : dtype);
    current = self;
    if (!is_subject && self->mode == SPY_WATCH) {
        return status;
    }
    self->report.reached = true;
    self->report.declined = status == TENON_UNSUPPORTED;
    /* Any other status keeps the core from asking the next backend. */
    return self->report.declined ? TENON_INVALID : status;
}

static tenon_kernel claim_everything(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)op, (void)dtype;
    return intercept;
}

tenon_status aim_spy(const session *owner) {
    const tenon_backend *backend = NULL;
    tenon_status status = tenon_find_backend(owner->record->subject, &backend);
    if (status != TENON_OK || backend == target) {
        return status;
    }
    if (spy != NULL) {
        tenon_set_backend(spy_device, TENON_GLOBAL, NULL, NULL);
    }
    target = backend;
    spy_device = owner->device.device_type;
    const tenon_backend_def def = {
        .struct_size = sizeof def, .device_type = spy_device, .lookup = claim_everything};
    status = tenon_register_backend(&def, &spy);
    return status != TENON_OK ? status : tenon_set_backend(spy_device, TENON_GLOBAL, spy, NULL);
}

spy_report call_through_spy(problem *self, spy_mode mode, const operand *inputs,
                            tenon_tensor **outputs) {
    const tenon_tensor *tensors[MAX_INPUTS];
    for (int32_t i = 0; i < self->input_count; i++) {
        tensors[i] = inputs[i].tensor;
    }
    tenon_set_threads(TENON_THREAD, self->trial.threads > 0 ? self->trial.threads : 1, NULL);
    /* So that a kernel which fails without a message is not given an earlier one. */
    tenon_fail(TENON_INVALID, "");
    watch this_call = {.problem = self, .mode = mode};
    current = &this_call;
    show_life();
    this_call.report.status = mode == SPY_SHAPES
                                  ? tenon_call(self->op, tensors, self->input_count, self->attrs,
                                               outputs, tenon_op_describe(self->op)->output_count)
                                  : tenon_call_into(self->op, tensors, self->input_count,
                                                    self->attrs, outputs, self->output_count);
    show_life();
    current = NULL;
    return this_call.report;
}
