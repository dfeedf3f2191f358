/* The typed functions of <tenon/ops.h>. */
#include "value/attrs.h"
#include "call/short_path.h"

typedef const tenon_tensor *input;

#define UNARY(name)                                                                                \
    tenon_status tenon_##name(input x, tenon_tensor **out) {                                       \
        return unary_new(x, out, OP_##name);                                                       \
    }                                                                                              \
    tenon_status tenon_##name##_into(input x, tenon_tensor *dst) {                                 \
        return unary_into(x, dst, OP_##name);                                                      \
    }
#define BINARY(name)                                                                               \
    tenon_status tenon_##name(input a, input b, tenon_tensor **out) {                              \
        return binary_new(a, b, out, OP_##name);                                                   \
    }                                                                                              \
    tenon_status tenon_##name##_into(input a, input b, tenon_tensor *dst) {                        \
        return binary_into(a, b, dst, OP_##name);                                                  \
    }
#define TERNARY(name, a, b, c)                                                                     \
    tenon_status tenon_##name(input a, input b, input c, tenon_tensor **out) {                     \
        return ternary_new(a, b, c, out, OP_##name);                                               \
    }                                                                                              \
    tenon_status tenon_##name##_into(input a, input b, input c, tenon_tensor *dst) {               \
        return ternary_into(a, b, c, dst, OP_##name);                                              \
    }
#define BOUNDS(name) TERNARY(name, x, lo, hi)
#define CHOICE(name) TERNARY(name, cond, a, b)
#define ELEMENTWISE_PAIR(name, form, ...) form(name)

ELEMENTWISE_OPS(ELEMENTWISE_PAIR)

/* Where a result goes: to `dst` if `into`, else to a new tensor in `*out`. */
struct target {
    bool into;
    tenon_tensor *dst;
    tenon_tensor **out;
};

#define NEW(out) ((struct target){false, NULL, out})
#define INTO(dst) ((struct target){true, dst, NULL})

static tenon_status run(enum op_id id, const input *inputs, int32_t input_count, struct attr *items,
                        int32_t item_count, struct target target) {
    const tenon_attrs attrs = {item_count, items};
    const tenon_attrs *given = item_count ? &attrs : NULL;
    return target.into ? call_into(&builtin_ops[id], inputs, input_count, given, &target.dst, 1)
                       : call_new(&builtin_ops[id], inputs, input_count, given, target.out, 1);
}

static tenon_status refuse(struct target target) {
    if (target.out) {
        *target.out = NULL;
    }
    return TENON_INVALID;
}

static tenon_status compare(input a, input b, tenon_direction direction, struct target target) {
    _Static_assert(OP_greater_equal - OP_equal == TENON_GREATER_EQUAL, "both are in one order");
    if (direction < TENON_EQUAL || direction > TENON_GREATER_EQUAL) {
        record_error("compare: %d is not a tenon_direction", direction);
        return refuse(target);
    }
    enum op_id id = OP_equal + direction;
    return target.into ? binary_into(a, b, target.dst, id) : binary_new(a, b, target.out, id);
}

tenon_status tenon_compare(input a, input b, tenon_direction direction, tenon_tensor **out) {
    return compare(a, b, direction, NEW(out));
}

tenon_status tenon_compare_into(input a, input b, tenon_direction direction, tenon_tensor *dst) {
    return compare(a, b, direction, INTO(dst));
}

tenon_status tenon_copy(input x, tenon_tensor **out) {
    return unary_new(x, out, OP_copy);
}

tenon_status tenon_copy_into(input x, tenon_tensor *dst) {
    return unary_into(x, dst, OP_copy);
}

tenon_status tenon_copy_to(input x, DLDevice device, tenon_tensor **out) {
    struct attr attr = {"device", TENON_ATTR_DEVICE, {.device = device}};
    return run(OP_copy, &x, 1, &attr, 1, NEW(out));
}

tenon_status tenon_cast(input x, DLDataType dtype, tenon_tensor **out) {
    struct attr attr = {"dtype", TENON_ATTR_DTYPE, {.dtype = dtype}};
    return run(OP_cast, &x, 1, &attr, 1, NEW(out));
}

tenon_status tenon_cast_into(input x, tenon_tensor *dst) {
    return run(OP_cast, &x, 1, NULL, 0, INTO(dst));
}

tenon_status tenon_fill(input value, DLDevice device, int32_t ndim, const int64_t *shape,
                        tenon_tensor **out) {
    if (ndim < 0 || (ndim && !shape)) {
        record_error("fill: the rank %d is negative, or the shape is NULL", ndim);
        return refuse(NEW(out));
    }
    struct attr attrs[] = {{"shape", TENON_ATTR_INTS, {.list = {ndim, shape}}},
                           {"device", TENON_ATTR_DEVICE, {.device = device}}};
    return run(OP_fill, &value, 1, attrs, COUNT_OF(attrs), NEW(out));
}

tenon_status tenon_fill_into(input value, tenon_tensor *dst) {
    return run(OP_fill, &value, 1, NULL, 0, INTO(dst));
}

static tenon_status along_axis(enum op_id id, const input *inputs, int32_t input_count,
                               int32_t axis, struct target target) {
    struct attr attr = {"axis", TENON_ATTR_INT, {.integer = axis}};
    return run(id, inputs, input_count, &attr, 1, target);
}

tenon_status tenon_take(input x, input indices, int32_t axis, tenon_tensor **out) {
    return along_axis(OP_take, (input[]){x, indices}, 2, axis, NEW(out));
}

tenon_status tenon_take_into(input x, input indices, int32_t axis, tenon_tensor *dst) {
    return along_axis(OP_take, (input[]){x, indices}, 2, axis, INTO(dst));
}

tenon_status tenon_concat(const input *inputs, int32_t input_count, int32_t axis,
                          tenon_tensor **out) {
    return along_axis(OP_concat, inputs, input_count, axis, NEW(out));
}

tenon_status tenon_concat_into(const input *inputs, int32_t input_count, int32_t axis,
                               tenon_tensor *dst) {
    return along_axis(OP_concat, inputs, input_count, axis, INTO(dst));
}

tenon_status tenon_softmax(input x, int32_t axis, tenon_tensor **out) {
    return along_axis(OP_softmax, &x, 1, axis, NEW(out));
}

tenon_status tenon_softmax_into(input x, int32_t axis, tenon_tensor *dst) {
    return along_axis(OP_softmax, &x, 1, axis, INTO(dst));
}

static tenon_status layer_norm(input x, input weight, input bias, double eps,
                               struct target target) {
    struct attr attr = {"eps", TENON_ATTR_FLOAT, {.real = eps}};
    return run(OP_layer_norm, (input[]){x, weight, bias}, 3, &attr, 1, target);
}

tenon_status tenon_layer_norm(input x, input weight, input bias, double eps, tenon_tensor **out) {
    return layer_norm(x, weight, bias, eps, NEW(out));
}

tenon_status tenon_layer_norm_into(input x, input weight, input bias, double eps,
                                   tenon_tensor *dst) {
    return layer_norm(x, weight, bias, eps, INTO(dst));
}

/* Its _into form is with the short paths. */
tenon_status tenon_matmul(input a, input b, tenon_tensor **out) {
    return run(OP_matmul, (input[]){a, b}, 2, NULL, 0, NEW(out));
}

__attribute__((noinline)) static tenon_status reduce(input x, int32_t axis_count,
                                                     const int32_t *axes, int32_t keepdims,
                                                     enum op_id id, struct target target) {
    if (axes && (axis_count < 0 || axis_count > TENON_MAX_RANK)) {
        record_error("%s: got %d axes, and takes 0 to %d", builtin_ops[id].info.name, axis_count,
                     TENON_MAX_RANK);
        return refuse(target);
    }
    int64_t wide[TENON_MAX_RANK];
    for (int32_t i = 0; axes && i < axis_count; i++) {
        wide[i] = axes[i];
    }
    struct attr attrs[] = {{"keepdims", TENON_ATTR_INT, {.integer = keepdims}},
                           {"axis", TENON_ATTR_INTS, {.list = {axis_count, wide}}}};
    return run(id, &x, 1, attrs, axes ? 2 : 1, target);
}

#define REDUCTION_PAIR(name, ...)                                                                  \
    tenon_status tenon_##name(input x, int32_t axis_count, const int32_t *axes, int32_t keepdims,  \
                              tenon_tensor **out) {                                                \
        return reduce(x, axis_count, axes, keepdims, OP_##name, NEW(out));                         \
    }                                                                                              \
    tenon_status tenon_##name##_into(input x, int32_t axis_count, const int32_t *axes,             \
                                     int32_t keepdims, tenon_tensor *dst) {                        \
        return reduce(x, axis_count, axes, keepdims, OP_##name, INTO(dst));                        \
    }

REDUCTIONS(REDUCTION_PAIR)
