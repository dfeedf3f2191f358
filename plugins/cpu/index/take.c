/* take. Another process may be rewriting the indices, so the gather follows only a private copy of
 * them, which it checks. A pass before it refuses bad ones while the result is still untouched. */
#include "common/fail.h"
#include "cpu/simd/masks.h"
#include "cpu/strided/patch.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    MOST_INDICES = 512, /* at a time */
    BUFFER_LENGTH = MOST_INDICES + CPU_PATCH_MARGIN / sizeof(int64_t),
    SHORT_AXIS = 8,
    TASK_BYTES = 128 << 10,
    LOOKUP_BYTES = 32, /* a copy of this many costs about as much as one scattered read */
};

typedef struct {
    const char *in;
    char *out;
    int64_t axis_size;
    int64_t axis_stride;
    int64_t item_bytes; /* an element, or a run of them with no gaps on either side */
    cpu_axes others;    /* all of the data's axes but the chosen one */

    char *indices;
    cpu_format index_format;
    cpu_axes index_axes;
    bool is_signed;
    atomic_bool has_failed;
    int64_t bad_index;

    int64_t index_piece;
    int64_t index_pieces;
    int64_t other_piece;
    int64_t pieces;
    int64_t pieces_per_task;
} take_plan;

static const cpu_axis *innermost(const cpu_axes *axes) {
    return &axes->axis[axes->count - 1];
}

static void collect_axes(take_plan *plan, const DLTensor *in, const DLTensor *indices,
                         const DLTensor *out, int64_t axis) {
    const int64_t size = dtype_size(in->dtype);
    plan->axis_size = in->shape[axis];
    plan->axis_stride = plan->axis_size > 1 ? in->strides[axis] * size : 0;
    plan->others.count = plan->index_axes.count = 0;
    for (int32_t i = 0; i < out->ndim; i++) {
        if (out->shape[i] == 1) {
            continue;
        }
        bool of_indices = i >= axis && i < axis + indices->ndim;
        int64_t stride = of_indices ? indices->strides[i - axis] * plan->index_format.stored_size
                         : plan->axis_size == 0
                             ? 0
                             : in->strides[i < axis ? i : i + 1 - indices->ndim] * size;
        cpu_add_axis(of_indices ? &plan->index_axes : &plan->others,
                     (cpu_axis){out->shape[i], stride, out->strides[i] * size});
    }
    cpu_join_axes(&plan->index_axes);
    cpu_simplify_axes(&plan->others);

    cpu_axis run = *innermost(&plan->others);
    plan->item_bytes = size;
    if (run.in == size && run.out == size && run.size > 1) {
        plan->item_bytes *= run.size;
        plan->others.count--;
        cpu_join_axes(&plan->others);
    }
}

/* Copies a piece of the indices to `buffer`, counted from the start of the axis, or if not `keeps`
 * only checks them. False if one is out of range; the plan then has the first that any thread met.
 */
VEC_INLINE bool fetch_indices(take_plan *plan, cpu_place place, int64_t *buffer, bool keeps) {
    cpu_patch patch = {plan->indices + place.in, 1, 0, place.length,
                       innermost(&plan->index_axes)->in};
    bool direct = cpu_is_direct(&plan->index_format, patch.stride);
    /* Volatile, so that the compiler reads each index just once. */
    const volatile int64_t *source =
        (const int64_t *)(direct ? patch : cpu_read_patch(buffer, &patch, &plan->index_format))
            .data;

    /* Indices that are in range as they are pass a vector at a time. Any other sets a sign bit. */
    const uint64_t size = plan->axis_size;
    const int64_t in_vectors = place.length & -VEC_LANES_64;
    vu64 signs = {0};
#pragma GCC unroll 4
    for (int64_t i = 0; i < in_vectors; i += VEC_LANES_64) {
        vu64 indices = *(const volatile loose_vector *)(source + i);
        signs |= indices | (size - 1 - indices);
        if (keeps) {
            vstore_u64(buffer + i, indices, VEC_LANES_64);
        }
    }
    bool has_others = vany_64(vless_i64((vi64)signs, (vi64){0}));
    for (int64_t i = has_others ? 0 : in_vectors; i < place.length; i++) {
        int64_t given = source[i];
        uint64_t index = given + (plan->is_signed & (given < 0)) * size;
        if (index >= size) {
            if (!atomic_exchange(&plan->has_failed, true)) {
                plan->bad_index = given;
            }
            return false;
        }
        buffer[i] = (int64_t)index;
    }
    return true;
}

static tenon_status refuse_index(const take_plan *plan, int64_t index, int64_t axis) {
    char text[24];
    if (plan->is_signed) {
        snprintf(text, sizeof text, "%" PRId64, index);
    } else {
        snprintf(text, sizeof text, "%" PRIu64, (uint64_t)index);
    }
    return plugin_fail(cpu_host, TENON_INVALID,
                       "take: index %s is out of range for axis %" PRId64
                       ", which has size %" PRId64,
                       text, axis, plan->axis_size);
}

static bool check_indices(take_plan *plan) {
    const int32_t cut = plan->index_axes.count - 1;
    const int64_t pieces = cpu_count_places(&plan->index_axes, cut, MOST_INDICES);
    _Alignas(64) int64_t buffer[BUFFER_LENGTH];
    for (int64_t number = 0; number < pieces; number++) {
        cpu_place place = cpu_find_place(&plan->index_axes, cut, MOST_INDICES, number);
        if (!fetch_indices(plan, place, buffer, false)) {
            return false;
        }
    }
    return true;
}

/* `target` has an item for each index on each line. The inner loop goes the way that memory does.
 */
VEC_INLINE void gather_items(const take_plan *plan, cpu_patch target, const char *in,
                             const int64_t *indices, size_t bytes) {
    const int64_t line_stride = innermost(&plan->others)->in;
    const int64_t axis_stride = plan->axis_stride;
    if (target.lines >= SHORT_AXIS &&
        (target.length < SHORT_AXIS || cpu_distance(line_stride) < cpu_distance(axis_stride))) {
        for (int64_t i = 0; i < target.length; i++) {
            const char *from = in + indices[i] * axis_stride;
            char *to = target.data + i * target.stride;
#pragma GCC unroll 2
            for (int64_t line = 0; line < target.lines; line++) {
                __builtin_memcpy(to + line * target.line_stride, from + line * line_stride, bytes);
            }
        }
        return;
    }
    for (int64_t line = 0; line < target.lines; line++) {
        const char *from = in + line * line_stride;
        char *to = target.data + line * target.line_stride;
#pragma GCC unroll 4
        for (int64_t i = 0; i < target.length; i++) {
            __builtin_memcpy(to + i * target.stride, from + indices[i] * axis_stride, bytes);
        }
    }
}

#define SIZES_WITH_OWN_LOOPS(X) X(1) X(2) X(4) X(8) X(12) X(16)

static void copy_items(const take_plan *plan, cpu_patch target, const char *in,
                       const int64_t *indices) {
    switch (plan->item_bytes) {
#define X(bytes)                                                                                   \
    case bytes:                                                                                    \
        gather_items(plan, target, in, indices, bytes);                                            \
        break;
        SIZES_WITH_OWN_LOOPS(X)
#undef X
    default:
        gather_items(plan, target, in, indices, plan->item_bytes);
    }
}

static void take_piece(take_plan *plan, int64_t number) {
    cpu_place here = cpu_find_place(&plan->index_axes, plan->index_axes.count - 1,
                                    plan->index_piece, number % plan->index_pieces);
    cpu_place other = cpu_find_place(&plan->others, plan->others.count - 1, plan->other_piece,
                                     number / plan->index_pieces);
    _Alignas(64) int64_t indices[BUFFER_LENGTH];
    if (!fetch_indices(plan, here, indices, true)) {
        return;
    }
    cpu_patch target = {plan->out + here.out + other.out, other.length,
                        innermost(&plan->others)->out, here.length,
                        innermost(&plan->index_axes)->out};
    copy_items(plan, target, plan->in + other.in, indices);
}

static void take_pieces(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    take_plan *plan = ctx;
    int64_t first = task * plan->pieces_per_task;
    for (int64_t i = first; i < cpu_least(first + plan->pieces_per_task, plan->pieces); i++) {
        take_piece(plan, i);
    }
}

/* Returns the number of tasks. */
static int64_t divide_work(take_plan *plan) {
    const int64_t items = cpu_pieces(TASK_BYTES, cpu_greatest(plan->item_bytes, LOOKUP_BYTES));
    const int64_t others = innermost(&plan->others)->size;
    const bool others_inside =
        cpu_distance(innermost(&plan->others)->in) < cpu_distance(plan->axis_stride);
    int64_t wanted = others_inside ? cpu_pieces(items, others) : items;
    plan->index_piece =
        cpu_least(cpu_least(wanted, MOST_INDICES), innermost(&plan->index_axes)->size);
    plan->other_piece = cpu_least(cpu_pieces(items, plan->index_piece), others);
    plan->index_pieces =
        cpu_count_places(&plan->index_axes, plan->index_axes.count - 1, plan->index_piece);
    plan->pieces = plan->index_pieces *
                   cpu_count_places(&plan->others, plan->others.count - 1, plan->other_piece);
    plan->pieces_per_task = cpu_pieces(items, plan->index_piece * plan->other_piece);
    return cpu_pieces(plan->pieces, plan->pieces_per_task);
}

static tenon_status take_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *indices = args->inputs[1];
    dtype_id index_dtype = dtype_id_of(indices->dtype);
    int64_t axis = 0;
    cpu_host->attr_int(args->attrs, "axis", &axis);
    take_plan plan;
    plan.in = args->inputs[0]->data;
    plan.out = args->outputs[0]->data;
    plan.indices = indices->data;
    plan.is_signed = dtype_is_signed(index_dtype);
    atomic_init(&plan.has_failed, false);
    plan.index_format = cpu_format_of(index_dtype, plan.is_signed ? DTYPE_I64 : DTYPE_U64);
    collect_axes(&plan, args->inputs[0], indices, args->outputs[0], axis);
    int64_t tasks = divide_work(&plan);
    if (plan.index_pieces == 1 || check_indices(&plan)) {
        cpu_host->parallel_for((int32_t)cpu_least(args->threads, tasks), tasks, take_pieces, &plan);
    }
    return plan.has_failed ? refuse_index(&plan, plan.bad_index, axis) : TENON_OK;
}

CPU_KERNEL_FINDER(cpu_take) {
    return strcmp(op, "take") == 0 && dtype_size(dtype) > 0 ? take_kernel : NULL;
}
