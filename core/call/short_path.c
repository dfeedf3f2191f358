#include "call/short_path.h"

#include "base/float_mode.h"
#include "call/dispatch.h"
#include "call/general_path.h"
#include "slots/profile.h"
#include "tensor/allocate.h"
#include "tensor/layout.h"

enum { TYPE_MASK = 0xff };

/* With no config while a profile runs, which only the general path tells of its calls. */
ALWAYS_INLINE struct context context_if_untimed(void) {
    return UNLIKELY(is_profiling()) ? (struct context){NULL, NULL} : context_if_any();
}

/* For plain tensors of one rank. */
ALWAYS_INLINE bool same_extent(const tenon_tensor *a, const tenon_tensor *b) {
    return a->count == b->count && same_sizes(a->sizes, b->sizes, a->dl.ndim - 1);
}

/* For plain tensors. */
ALWAYS_INLINE bool lie_apart(const tenon_tensor *a, const tenon_tensor *b) {
    uintptr_t x = (uintptr_t)a->dl.data;
    uintptr_t y = (uintptr_t)b->dl.data;
    return x - y >= (uintptr_t)b->count * (b->element_bits / 8) &&
           y - x >= (uintptr_t)a->count * (a->element_bits / 8);
}

/* The plain code of the result for that of the inputs; 0 where the general path has to find it. */
ALWAYS_INLINE uint32_t result_type(const tenon_op *op, uint32_t code) {
    if (LIKELY(op->info.result == TENON_RESULT_SAME)) {
        return code;
    }
    if (op->info.result == TENON_RESULT_BOOL) {
        return (code & ~TYPE_MASK) | TYPE_BOOL;
    }
    return type_in(code & TYPE_MASK, COMPLEX) ? 0 : code;
}

/* The plain code that the result will have, or 0 if the inputs need the general path. */
ALWAYS_INLINE uint32_t result_code(const tenon_op *op, const tenon_tensor *const *inputs,
                                   int32_t count) {
    const tenon_tensor *lead = inputs[count - 1];
    if (!lead || !lead->plain || !type_in(lead->type, op->types)) {
        return 0;
    }
    uint32_t code = lead->plain;
    uint32_t truth = (code & ~TYPE_MASK) | TYPE_BOOL;
    for (int32_t i = 0; i < count - 1; i++) {
        bool is_condition = i == 0 && op->has_condition;
        if (!inputs[i] || inputs[i]->plain != (is_condition ? truth : code) ||
            !same_extent(inputs[i], lead)) {
            return 0;
        }
    }
    return result_type(op, code);
}

/* `lead` is the last input. */
ALWAYS_INLINE tenon_status launch(struct context context, const tenon_op *op,
                                  const tenon_attrs *attrs, const DLTensor *const *inputs,
                                  int32_t count, const tenon_tensor *lead,
                                  const tenon_tensor *const *output, int64_t flat_count) {
    struct tenon_turn turn = {.op = op, .dtype = lead->dl.dtype};
    tenon_kernel_args args = {
        .struct_size = sizeof args,
        .op = op->info.name,
        .inputs = inputs,
        .outputs = descriptions(output),
        .input_count = count,
        .output_count = 1,
        .attrs = attrs,
        .stream = effective_stream(context.thread, HOST),
        .flat_count = flat_count,
        .threads = effective_threads(context),
        .turn = &turn,
    };
    GUARD_VECTOR_STATE();
    return dispatch_untimed(context, kDLCPU, lead->type, &turn, &args);
}

__attribute__((noinline)) static tenon_status allocate_any(struct context context,
                                                           const tenon_op *op,
                                                           const tenon_tensor *like, uint32_t code,
                                                           tenon_tensor **out) {
    DLTensor model = like->dl;
    model.dtype = dtype_of_type[code & TYPE_MASK];
    model.strides = NULL;
    return tensor_allocate(context, op->info.name, &model, 0, out);
}

/* `*out` is NULL beforehand. */
ALWAYS_INLINE tenon_status allocate_result(struct context context, const tenon_op *op,
                                           const tenon_tensor *like, uint32_t code,
                                           tenon_tensor **out) {
    TRY(tensor_allocate_plain(context, dtype_of_type[code & TYPE_MASK], like->dl.ndim, like->sizes,
                              out));
    return LIKELY(*out) ? TENON_OK : allocate_any(context, op, like, code, out);
}

ALWAYS_INLINE tenon_status give_or_release(tenon_status status, tenon_tensor *result,
                                           tenon_tensor **out) {
    if (UNLIKELY(status != TENON_OK)) {
        release_quietly(result);
        result = NULL;
    }
    *out = result;
    return status;
}

/* Whether the result, which has the plain code `code` and the shape of `like`, may go to `dst`. */
ALWAYS_INLINE bool can_take(const tenon_tensor *dst, uint32_t code, const tenon_tensor *like,
                            const tenon_tensor *const *inputs, int32_t count) {
    bool fits = code && dst && dst->plain == code && !is_read_only(dst) && same_extent(dst, like);
#pragma GCC unroll 3
    for (int32_t i = 0; i < count; i++) {
        const tenon_tensor *input = inputs[i];
        fits = fits && (lie_apart(input, dst) ||
                        (input->dl.data == dst->dl.data && input->count == dst->count &&
                         input->element_bits == dst->element_bits));
    }
    return fits;
}

/* As result_code(), where some inputs have rank 0. `*like` becomes one of a higher rank. */
static uint32_t result_code_with_scalars(const tenon_op *op, const tenon_tensor *const *inputs,
                                         int32_t count, const tenon_tensor **like) {
    const tenon_tensor *lead = inputs[count - 1];
    const tenon_tensor *full = NULL;
    for (int32_t i = count - 1; i >= 0; i--) {
        const tenon_tensor *input = inputs[i];
        if (!input || !input->plain ||
            input->type != (i < op->has_condition ? TYPE_BOOL : lead->type) ||
            (full && input->dl.ndim && !same_shape(&input->dl, &full->dl))) {
            return 0;
        }
        full = input->dl.ndim ? input : full;
    }
    if (count == 1 || !full || !type_in(lead->type, op->types)) {
        return 0;
    }
    *like = full;
    return result_type(op, plain_code(full->dl.ndim, lead->type));
}

/* Plain tensors of one shape beside scalars take a path that is nearly as short, and all else the
 * general one. With `into`, `*out` is the destination. */
__attribute__((noinline)) static tenon_status
run_mixed(const tenon_op *op, const tenon_attrs *attrs, const tenon_tensor *const *inputs,
          int32_t count, tenon_tensor **out, bool into) {
    static int64_t no_steps[TENON_MAX_RANK];
    const tenon_tensor *like = NULL;
    uint32_t code = result_code_with_scalars(op, inputs, count, &like);
    struct context context = context_if_untimed();
    if (!code || !out || !context.thread || !context.config ||
        (into && !can_take(*out, code, like, inputs, count))) {
        return into ? call_into(op, inputs, count, attrs, out, 1)
                    : call_new(op, inputs, count, attrs, out, 1);
    }
    DLTensor spread[3];
    const DLTensor *pointers[3];
    for (int32_t i = 0; i < count; i++) {
        const DLTensor *dl = &inputs[i]->dl;
        spread[i] =
            (DLTensor){dl->data, HOST, like->dl.ndim, dl->dtype, like->dl.shape, no_steps, 0};
        pointers[i] = dl->ndim ? dl : &spread[i];
    }
    tenon_tensor *result = into ? *out : NULL;
    tenon_status status = into ? TENON_OK : allocate_result(context, op, like, code, &result);
    if (status == TENON_OK) {
        status = launch(context, op, attrs, pointers, count, inputs[count - 1],
                        (const tenon_tensor **)&result, like->count == 1);
    }
    return into ? status : give_or_release(status, result, out);
}

ALWAYS_INLINE tenon_status run_new(const tenon_op *op, const tenon_attrs *attrs,
                                   const tenon_tensor *const *inputs, int32_t count,
                                   tenon_tensor **out) {
    uint32_t code = result_code(op, inputs, count);
    struct context context = context_if_untimed();
    if (UNLIKELY(!code || !out || !context.thread || !context.config)) {
        return run_mixed(op, attrs, inputs, count, out, false);
    }
    tenon_tensor *result = NULL;
    tenon_status status = allocate_result(context, op, inputs[0], code, &result);
    if (LIKELY(status == TENON_OK)) {
        status = launch(context, op, attrs, descriptions(inputs), count, inputs[count - 1],
                        (const tenon_tensor **)&result, result->count);
    }
    return give_or_release(status, result, out);
}

/* `operands` are the inputs, and then the destination. */
ALWAYS_INLINE tenon_status run_into(const tenon_op *op, const tenon_attrs *attrs,
                                    const tenon_tensor *const *operands, int32_t count) {
    struct context context = context_if_untimed();
    const tenon_tensor *dst = operands[count];
    if (UNLIKELY(!can_take(dst, result_code(op, operands, count), operands[0], operands, count) ||
                 !context.thread || !context.config)) {
        return run_mixed(op, attrs, operands, count, (tenon_tensor **)&operands[count], true);
    }
    return launch(context, op, attrs, descriptions(operands), count, operands[count - 1],
                  &operands[count], dst->count);
}

tenon_status unary_new(const tenon_tensor *x, tenon_tensor **out, const tenon_op *op,
                       const tenon_attrs *attrs) {
    return run_new(op, attrs, (const tenon_tensor *[]){x}, 1, out);
}

tenon_status unary_into(const tenon_tensor *x, tenon_tensor *dst, const tenon_op *op,
                        const tenon_attrs *attrs) {
    return run_into(op, attrs, (const tenon_tensor *[]){x, dst}, 1);
}

tenon_status binary_new(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out,
                        const tenon_op *op, const tenon_attrs *attrs) {
    return run_new(op, attrs, (const tenon_tensor *[]){a, b}, 2, out);
}

tenon_status binary_into(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor *dst,
                         const tenon_op *op, const tenon_attrs *attrs) {
    return run_into(op, attrs, (const tenon_tensor *[]){a, b, dst}, 2);
}

tenon_status ternary_new(const tenon_tensor *a, const tenon_tensor *b, const tenon_tensor *c,
                         tenon_tensor **out, const tenon_op *op, const tenon_attrs *attrs) {
    return run_new(op, attrs, (const tenon_tensor *[]){a, b, c}, 3, out);
}

tenon_status ternary_into(const tenon_tensor *a, const tenon_tensor *b, const tenon_tensor *c,
                          tenon_tensor *dst, const tenon_op *op, const tenon_attrs *attrs) {
    return run_into(op, attrs, (const tenon_tensor *[]){a, b, c, dst}, 3);
}

tenon_status matrices_into(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor *dst,
                           const tenon_op *op) {
    const tenon_tensor *operands[] = {a, b, dst};
    struct context context = context_if_untimed();
    if (a && b && dst && a->plain == plain_code(2, a->type) && b->plain == a->plain &&
        dst->plain == a->plain && a->sizes[1] == b->sizes[0] && dst->sizes[0] == a->sizes[0] &&
        dst->sizes[1] == b->sizes[1] && !is_read_only(dst) && lie_apart(a, dst) &&
        lie_apart(b, dst) && context.thread && context.config) {
        return launch(context, op, NULL, descriptions(operands), 2, b, &operands[2], 0);
    }
    return call_into(op, operands, 2, NULL, &dst, 1);
}

/* Whether the short path may be tried. It then gives the kernel `*all`. */
ALWAYS_INLINE bool is_simple_call(const tenon_op *op, const void *inputs, int32_t input_count,
                                  const tenon_attrs *attrs, const void *outputs,
                                  int32_t output_count, tenon_attrs *all) {
    if (!op || !op->is_simple || !inputs || !outputs || output_count != 1 || input_count > 3 ||
        input_count < op->info.min_inputs || input_count > op->info.max_inputs) {
        return false;
    }
    *all = (tenon_attrs){.under = {attrs, &op->defaults}};
    return attrs ? attrs_suit(attrs, &op->info) : !op->needs_attrs;
}

tenon_status tenon_call(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                        const tenon_attrs *attrs, tenon_tensor **outputs, int32_t output_count) {
    tenon_attrs all;
    if (!is_simple_call(op, inputs, input_count, attrs, outputs, output_count, &all)) {
        return call_new(op, inputs, input_count, attrs, outputs, output_count);
    }
    attrs = op->defaults.count ? &all : attrs;
    return input_count == 2   ? binary_new(inputs[0], inputs[1], outputs, op, attrs)
           : input_count == 1 ? unary_new(inputs[0], outputs, op, attrs)
                              : ternary_new(inputs[0], inputs[1], inputs[2], outputs, op, attrs);
}

tenon_status tenon_call_into(const tenon_op *op, const tenon_tensor *const *inputs,
                             int32_t input_count, const tenon_attrs *attrs,
                             tenon_tensor *const *outputs, int32_t output_count) {
    tenon_attrs all;
    if (!is_simple_call(op, inputs, input_count, attrs, outputs, output_count, &all)) {
        return call_into(op, inputs, input_count, attrs, outputs, output_count);
    }
    attrs = op->defaults.count ? &all : attrs;
    tenon_tensor *dst = outputs[0];
    return input_count == 2   ? binary_into(inputs[0], inputs[1], dst, op, attrs)
           : input_count == 1 ? unary_into(inputs[0], dst, op, attrs)
                              : ternary_into(inputs[0], inputs[1], inputs[2], dst, op, attrs);
}
