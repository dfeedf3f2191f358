/* An unlisted backend in the global slot, which hands calls to the backend under test, and watches.
 *
 * The backend under test is in the thread's slot, and so before the spy, except while the spy waits
 * for a call. What its kernel passes on therefore goes to the other backends, and the ops that its
 * kernel calls go their usual way. */
#include "check/backend/trial.h"
#include "check/base/manners.h"
#include "common/descriptor.h"

#include <string.h>

typedef struct {
    problem *problem;
    spy_mode mode;
    spy_report report;
} watch;

static const tenon_backend *target; /* NULL for an op that has no kernel */
/* The second has `in_place`: one backend without it would make the core copy the input. */
static const tenon_backend *spies[2];
static DLDeviceType spy_device;
static _Thread_local watch *current;

static void put_first(const tenon_backend *backend) {
    tenon_set_backend(spy_device, TENON_THREAD, backend, NULL);
}

bool target_has(const char *op, DLDataType dtype) {
    void *ctx = NULL;
    return tenon_host_services()->find_kernel(target, op, dtype, &ctx) != NULL;
}

/* The dtype that `lookup` is asked for. */
static DLDataType lead_dtype(const tenon_kernel_args *args) {
    if (args->program != NULL) {
        return args->inputs[0]->dtype;
    }
    const tenon_op_info *info = cli_describe(args->op);
    for (int32_t i = 0; i < args->input_count; i++) {
        tenon_role role = cli_role(info, i);
        if (args->inputs[i] != NULL && role != TENON_ROLE_CONDITION && role != TENON_ROLE_INDEX) {
            return args->inputs[i]->dtype;
        }
    }
    return args->outputs[0]->dtype;
}

static tenon_status pass_by(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return tenon_host_services()->pass_on(args, NULL, 0);
}

static tenon_status forward(watch *self, const tenon_kernel_args *args) {
    void *ctx = NULL;
    tenon_kernel kernel =
        self->mode == SPY_DECOMPOSE
            ? pass_by
            : tenon_host_services()->find_kernel(target, args->op, lead_dtype(args), &ctx);
    current = NULL;
    put_first(target);
    tenon_status status = kernel != NULL ? kernel(ctx, args) : TENON_UNSUPPORTED;
    self->report.changed_float_mode |= !has_usual_float_mode(); /* before the core puts it back */
    put_first(NULL);
    current = self;
    return status;
}

static tenon_status conclude(watch *self, tenon_status status) {
    self->report.reached = true;
    self->report.declined = status == TENON_UNSUPPORTED;
    /* Any other status keeps the core from asking the next backend. */
    return self->report.declined ? TENON_INVALID : status;
}

static void keep_program(problem *self, const tenon_program *program) {
    size_t bytes = (size_t)program->node_count * sizeof(tenon_node);
    self->program.nodes = memcpy(scope_allocate(&self->scope, bytes), program->nodes, bytes);
    self->program.node_count = program->node_count;
}

static bool has_open_size(const tenon_kernel_args *args) {
    bool is_open = false;
    for (int32_t i = 0; i < args->output_count; i++) {
        for (int32_t axis = 0; axis < args->outputs[i]->ndim; axis++) {
            is_open = is_open || args->outputs[i]->shape[axis] == TENON_OPEN_SIZE;
        }
    }
    return is_open;
}

static tenon_status intercept_subject(watch *self, const tenon_kernel_args *args) {
    if (target == NULL && !cli_describe(args->op)->has_decomposition) {
        return conclude(self, tenon_fail(TENON_UNSUPPORTED, "the plugin has no kernel for it"));
    }
    if (self->mode == SPY_DIRECT || self->mode == SPY_SPLIT) {
        self->report.passed_on = self->mode == SPY_DIRECT && target != NULL;
        return TENON_UNSUPPORTED;
    }
    if (self->mode == SPY_SHAPES && args->program != NULL) {
        keep_program(self->problem, args->program);
    }
    if (self->mode == SPY_RULE || (self->mode == SPY_SHAPES && !has_open_size(args))) {
        return conclude(self, TENON_OK);
    }
    tenon_status status = forward(self, args);
    self->report.ran_kernel = self->mode != SPY_DECOMPOSE;
    self->report.kernel_status = status;
    return self->mode == SPY_SHAPES && target == NULL ? status : conclude(self, status);
}

static tenon_status intercept(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    watch *self = current;
    if (self == NULL) {
        return TENON_UNSUPPORTED;
    }
    if (strcmp(args->op, self->problem->session->record->name) == 0) {
        return intercept_subject(self, args);
    }
    if (self->mode == SPY_DIRECT || self->mode == SPY_DECOMPOSE) {
        return TENON_UNSUPPORTED;
    }
    tenon_status status = forward(self, args);
    bool splits_further = status == TENON_UNSUPPORTED &&
                          (args->program != NULL || cli_describe(args->op)->has_decomposition);
    return self->mode == SPY_SPLIT && !splits_further ? conclude(self, status) : status;
}

static tenon_kernel claim_everything(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)op, (void)dtype;
    return intercept;
}

tenon_status aim_spy(const session *owner) {
    target = NULL;
    tenon_status status = owner->record->kind == OF_BACKEND
                              ? tenon_find_backend(owner->record->subject, &target)
                              : TENON_OK;
    if (spy_device != owner->device.device_type && status == TENON_OK) {
        if (spies[0] != NULL) {
            tenon_set_backend(spy_device, TENON_GLOBAL, NULL, NULL);
        }
        spy_device = owner->device.device_type;
        tenon_backend_def def = {
            .struct_size = sizeof def, .device_type = spy_device, .lookup = claim_everything};
        for (; def.in_place < 2 && status == TENON_OK; def.in_place++) {
            status = tenon_register_backend(&def, &spies[def.in_place]);
        }
    }
    /* TENON_ROUTE would take calls away from the backend under test. */
    const tenon_route *none = NULL;
    status = status == TENON_OK ? tenon_find_route("", &none) : status;
    status = status == TENON_OK ? tenon_set_route(TENON_GLOBAL, none, NULL) : status;
    if (status == TENON_OK) {
        status = tenon_set_backend(spy_device, TENON_GLOBAL, spies[0], NULL);
        put_first(target);
    }
    return status;
}

static tenon_status copy_views(const tenon_op *op, const tenon_tensor *const *inputs, int32_t count,
                               const problem *self, tenon_tensor **outputs) {
    tenon_tensor *views[MAX_OUTPUTS] = {NULL};
    tenon_status status = tenon_call(op, inputs, count, self->attrs, views, self->output_count);
    for (int32_t i = 0; i < self->output_count; i++) {
        status = status == TENON_OK ? tenon_copy_into(views[i], outputs[i]) : status;
        tenon_release(views[i]);
    }
    return status;
}

static tenon_status call_op(const problem *self, spy_mode mode, const operand *inputs,
                            tenon_tensor **outputs) {
    bool is_prepared = self->trial.is_prepared && mode == SPY_DIRECT;
    const binding *bound = &self->session->binding;
    const tenon_tensor *tensors[MAX_INPUTS];
    int32_t count = 0;
    for (int32_t i = 0; i < self->input_count; i++) {
        tensors[count] = inputs[i].tensor;
        count += !(is_prepared && bound->constants >> i & 1);
    }
    const tenon_op_info *info = tenon_op_describe(self->op);
    if (mode >= SPY_SHAPES) {
        return tenon_call(self->op, tensors, count, self->attrs, outputs, info->output_count);
    }
    if (info->kind == TENON_OP_VIEW) {
        return copy_views(self->op, tensors, count, self, outputs);
    }
    return tenon_call_into(is_prepared ? bound->op : self->op, tensors, count,
                           is_prepared ? NULL : self->attrs, outputs, self->output_count);
}

spy_report call_through_spy(problem *self, spy_mode mode, const operand *inputs,
                            tenon_tensor **outputs) {
    bool is_onto_input = self->trial.in_place != 0 && !self->is_elementwise;
    if (mode == SPY_WATCH && self->session->record->is_decomposed) {
        mode = SPY_SPLIT;
    } else if (mode == SPY_WATCH && (target == NULL || self->trial.is_prepared || is_onto_input)) {
        mode = SPY_DIRECT;
    }
    if (is_onto_input) {
        tenon_set_backend(spy_device, TENON_GLOBAL, spies[1], NULL);
    }
    tenon_set_threads(TENON_THREAD, self->trial.threads > 0 ? self->trial.threads : 1, NULL);
    put_first(mode == SPY_DIRECT ? target : NULL);
    /* So that a kernel which fails without a message is not given an earlier one. */
    tenon_fail(TENON_INVALID, "");
    watch this_call = {.problem = self, .mode = mode};
    spy_report *report = &this_call.report;
    current = &this_call;
    show_life();
    report->status = call_op(self, mode, inputs, outputs);
    show_life();
    current = NULL;
    if (is_onto_input) {
        tenon_set_backend(spy_device, TENON_GLOBAL, spies[0], NULL);
    }
    put_first(target);
    if (mode == SPY_DIRECT && !report->reached) {
        conclude(&this_call, report->status);
    }
    return *report;
}
