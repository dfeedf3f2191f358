/* Ops and a backend as a plugin would write them. They need only copy, add and mul, so they run on
 * the test device too. */
#ifndef TESTS_OWN_OPS_H
#define TESTS_OWN_OPS_H

#include "doubles.h"

#define HOST_TABLE (tenon_host_services())

/* Registers a descriptor with these fields. It has one output unless they say otherwise. */
#define DEFINE_OP(...) define_op((tenon_op_def){.struct_size = sizeof(tenon_op_def), __VA_ARGS__})
#define TAKES(count) .min_inputs = (count), .max_inputs = (count)
#define ARRAY_OF(type, ...) ((const type[]){__VA_ARGS__})
#define WITH_ROLES(...) .roles = ARRAY_OF(tenon_role, __VA_ARGS__)
#define WITH_ATTRS(...)                                                                            \
    .attrs = ARRAY_OF(tenon_attr_def, __VA_ARGS__),                                                \
    .attr_count = COUNT_OF(ARRAY_OF(tenon_attr_def, __VA_ARGS__))
#define WITH_DEFAULTS(...)                                                                         \
    .defaults = ARRAY_OF(tenon_attr, __VA_ARGS__),                                                 \
    .default_count = COUNT_OF(ARRAY_OF(tenon_attr, __VA_ARGS__))
const tenon_op *define_op(tenon_op_def def);

/* tenon_call() and tenon_call_into() for an op of one output. */
tenon_status call_one(const tenon_op *op, const tenon_tensor *const *inputs, int32_t count,
                      const tenon_attrs *attrs, tenon_tensor **out);
#define CALL(op, ...) RESULT(call_one, op, TENSORS(__VA_ARGS__), NULL)
#define CALL_INTO(dst, op, ...)                                                                    \
    tenon_call_into(op, TENSORS(__VA_ARGS__), NULL, (tenon_tensor *[]){dst}, 1)
#define CALL_REFUSED(status, text, op, ...)                                                        \
    REFUSED(status, text, call_one, op, TENSORS(__VA_ARGS__), NULL)

/* An empty set, which lasts until the next is asked for. */
tenon_attrs *empty_attrs(void);
/* An expression of the inputs a, b and c, or the first of them. The caller frees it. */
tenon_op *expression_of(const char *text, int32_t input_count);

/* A shape rule: every result is like the first input. */
tenon_status infer_like_first(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, tenon_result *results);

/* "acme.axpy" is elementwise, and has only its decomposition: scale * a + b. `scale` is 2. */
const tenon_op *define_axpy(void);

/* "acme.front" gives as many of the first elements of a vector as its second input, an int32, says.
 * Its decomposition gives a view of the vector. */
const tenon_op *define_front(void);
tenon_status infer_front(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                         const tenon_attrs *attrs, tenon_result *results);
tenon_status front_kernel(void *ctx, const tenon_kernel_args *args);

/* Before Tenon starts: has every op that can do so run as its decomposition, on cpu's kernels. */
void use_only_primitives(void);

/* An unlisted backend for one op. Its `prepare` keeps a copy of the second input, if that is a
 * constant. Its kernel passes the call on with a copy in workspace in place of the first input, and
 * the kept one in place of the second. The inputs have to be row-major, and not broadcast. */
typedef struct {
    spy_backend spy;
    _Atomic int64_t prepares, unprepares, calls_with_state;
    _Atomic uint64_t constants;
    tenon_kernel on_prepare; /* if set, it runs first, and its failure is that of `prepare` */
} spy_packer;
spy_packer *add_packer(const char *op, DLDeviceType device);
/* The same, in this thread's slot. */
spy_packer *use_packer(const char *op, DLDeviceType device);
/* An unlisted backend of the test device that runs `kernel`, in this thread's slot. */
spy_backend *use_device_kernel(const char *op, tenon_kernel kernel);

#endif
