#include "arrays.h"

#include "common/half.h"

#include <stdlib.h>

static DLDataType full_dtype(dtype_id dtype) {
#define X(ID, suffix, code, bits) {code, bits, 1},
    return (DLDataType[]){COMMON_DTYPES(X)}[dtype];
#undef X
}

const char *name_of(dtype_id dtype) {
#define X(ID, suffix, code, bits) #suffix,
    static const char *const names[] = {COMMON_DTYPES(X)};
#undef X
    return names[dtype];
}

static void *zeros(size_t count, size_t size) {
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block) {
        abort();
    }
    return block;
}

array strided_array(dtype_id dtype, shape sizes, const int64_t *strides) {
    array x = {.dtype = dtype, .shape = sizes, .count = 1};
    int64_t size = dtype_id_size(dtype);
    int64_t span = 1;
    int64_t start = 0;
    for (int32_t i = 0; i < sizes.ndim; i++) {
        int64_t reach = sizes.sizes[i] > 0 ? (sizes.sizes[i] - 1) * strides[i] : 0;
        span += llabs(reach);
        start -= reach < 0 ? reach : 0;
        x.count *= sizes.sizes[i];
    }
    char *block = zeros(span, size);
    x.elements = zeros(x.count, sizeof *x.elements);
    x.elements[0] = block + start * size;
    for (int64_t i = sizes.ndim - 1, known = 1; i >= 0 && x.count > 0; known *= sizes.sizes[i--]) {
        for (int64_t next = known; next < known * sizes.sizes[i]; next++) {
            x.elements[next] = x.elements[next - known] + strides[i] * size;
        }
    }
    DLTensor view = {x.elements[0],      CPU, sizes.ndim, full_dtype(dtype), sizes.sizes,
                     (int64_t *)strides, 0};
    ASSERT_OK(tenon_wrap(&view, 0, (tenon_hold){free, block}, &x.tensor));
    return x;
}

array compact_array(dtype_id dtype, shape sizes) {
    int64_t strides[MOST_AXES] = {0};
    for (int64_t i = sizes.ndim - 1, stride = 1; i >= 0; stride *= sizes.sizes[i--]) {
        strides[i] = stride;
    }
    return strided_array(dtype, sizes, strides);
}

array random_layout(dtype_id dtype, shape sizes, layout_kind kind, uint64_t *seed) {
    int32_t order[MOST_AXES] = {0};
    bool shuffled = random_below(seed, 2);
    for (int32_t i = 0; i < sizes.ndim; i++) {
        int64_t place = shuffled ? random_below(seed, i + 1) : i;
        order[i] = order[place];
        order[place] = i;
    }
    int64_t strides[MOST_AXES] = {0};
    int64_t stride = 1;
    for (int32_t i = sizes.ndim - 1; i >= 0; i--) {
        int64_t twist = random_below(seed, 12);
        stride = twist == 0 ? 2 * stride : twist == 1 ? stride + 1 : stride;
        strides[order[i]] = twist == 2 ? -stride : twist == 3 && kind == MAY_REPEAT ? 0 : stride;
        stride *= sizes.sizes[order[i]];
    }
    return strided_array(dtype, sizes, strides);
}

void free_array(array *x) {
    tenon_release(x->tensor);
    free(x->elements);
}

shape random_shape(int32_t ndim, int64_t limit, uint64_t *seed) {
    static const int64_t scales[] = {2, 4, 9, 20, 70, 300, 40000};
    shape sizes = {.ndim = ndim};
    int64_t first = ndim > 0 ? random_below(seed, ndim) : 0;
    for (int32_t i = 0; i < ndim; i++) {
        int64_t scale = scales[random_below(seed, COUNT_OF(scales))];
        int64_t size = 1 + random_below(seed, scale < limit ? scale : limit);
        sizes.sizes[(first + i) % ndim] = size;
        limit /= size;
    }
    return sizes;
}

#define PLAIN_DTYPES(X)                                                                            \
    X(I8, int8_t)                                                                                  \
    X(I16, int16_t)                                                                                \
    X(I32, int32_t)                                                                                \
    X(I64, int64_t)                                                                                \
    X(U8, uint8_t)                                                                                 \
    X(U16, uint16_t)                                                                               \
    X(U32, uint32_t)                                                                               \
    X(U64, uint64_t)                                                                               \
    X(F32, float)                                                                                  \
    X(F64, double)                                                                                 \
    X(C64, float)                                                                                  \
    X(C128, double)

long double get_part(const array *x, int64_t index, int part) {
    const void *element = x->elements[index];
    switch (x->dtype) {
#define X(ID, type)                                                                                \
    case DTYPE_##ID:                                                                               \
        return ((const type *)element)[part];
        PLAIN_DTYPES(X)
#undef X
    case DTYPE_F16:
        return f16_to_f32(*(const uint16_t *)element);
    case DTYPE_BF16:
        return bf16_to_f32(*(const uint16_t *)element);
    default:
        return *(const uint8_t *)element != 0;
    }
}

void set_part(const array *x, int64_t index, int part, long double value) {
    void *element = x->elements[index];
    switch (x->dtype) {
#define X(ID, type)                                                                                \
    case DTYPE_##ID:                                                                               \
        ((type *)element)[part] = (type)value;                                                     \
        break;
        PLAIN_DTYPES(X)
#undef X
    case DTYPE_F16:
        *(uint16_t *)element = f64_to_f16((double)value);
        break;
    case DTYPE_BF16:
        *(uint16_t *)element = f64_to_bf16((double)value);
        break;
    default:
        *(uint8_t *)element = value != 0;
    }
}

bool is_same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

bool have_same_bytes(const array *a, const array *b) {
    bool same = a->count == b->count;
    for (int64_t i = 0; same && i < a->count; i++) {
        same = memcmp(a->elements[i], b->elements[i], dtype_id_size(a->dtype)) == 0;
    }
    return same;
}

double epsilon_of(dtype_id dtype) {
    return dtype == DTYPE_F16                         ? 0x1p-10
           : dtype == DTYPE_BF16                      ? 0x1p-7
           : dtype == DTYPE_F32 || dtype == DTYPE_C64 ? 0x1p-23
                                                      : 0x1p-52;
}

int64_t random_below(uint64_t *seed, int64_t limit) {
    return (int64_t)(next_random(seed) % (uint64_t)limit);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * ((double)(next_random(seed) >> 11) * 0x1p-53);
}

void apply(const char *op, const array *a, const array *b, const array *out) {
    const tenon_op *found = NULL;
    const tenon_tensor *inputs[] = {a->tensor, b ? b->tensor : NULL};
    ASSERT_OK(tenon_find_op(op, &found));
    ASSERT_OK(tenon_call_into(found, inputs, b ? 2 : 1, NULL, &out->tensor, 1));
}
