/* The matmul kernel of each dtype: the tiles that compute it, and its conversions. */
#include "common/half.h"
#include "cpu/matmul/transpose.h"

/* The most multiply-adds, and bytes of a transposed b, for which planning would cost more than it
 * could gain. */
enum { SMALL_WORK = 1 << 16, SMALL_SIZE = 1 << 10, SMALL_BYTES = 4096 };

/* Defines a matmul_move. `run(to, from, count)` converts the start of a compact row, and returns
 * how much it did; `convert` does single elements. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_MOVE(name, To, From, run, convert)                                                  \
    static void name(matrix to, matrix from, int64_t rows, int64_t columns) {                      \
        for (int64_t row = 0; row < rows; row++) {                                                 \
            To *target = (To *)to.data + row * to.row;                                             \
            const From *source = (const From *)from.data + row * from.row;                         \
            int64_t i = 0;                                                                         \
            if (to.column == 1 && from.column == 1) {                                              \
                i = run(target, source, columns);                                                  \
            }                                                                                      \
            for (; i < columns; i++) {                                                             \
                target[i * to.column] = convert(source[i * from.column]);                          \
            }                                                                                      \
        }                                                                                          \
    }

/* Compilers vectorize a loop of a constant length by themselves. */
#define DEFINE_PLAIN_MOVE(name, To, From, convert)                                                 \
    VEC_INLINE int64_t name##_run(To *restrict to, const From *restrict from, int64_t count) {     \
        int64_t done = 0;                                                                          \
        for (; done + 32 <= count; done += 32) {                                                   \
            for (int i = 0; i < 32; i++) {                                                         \
                to[done + i] = convert(from[done + i]);                                            \
            }                                                                                      \
        }                                                                                          \
        return done;                                                                               \
    }                                                                                              \
    DEFINE_MOVE(name, To, From, name##_run, convert)

#define DEFINE_HALF_MOVES(T)                                                                       \
    VEC_INLINE int64_t widen_run_##T(float *to, const uint16_t *from, int64_t count) {             \
        int64_t i = 0;                                                                             \
        for (; i + VEC_LANES_32 <= count; i += VEC_LANES_32) {                                     \
            vstore_f32(to + i, vload_##T(from + i, VEC_LANES_32), VEC_LANES_32);                   \
        }                                                                                          \
        return i;                                                                                  \
    }                                                                                              \
    VEC_INLINE int64_t narrow_run_##T(uint16_t *to, const float *from, int64_t count) {            \
        int64_t i = 0;                                                                             \
        for (; i + VEC_LANES_32 <= count; i += VEC_LANES_32) {                                     \
            vstore_##T(to + i, vload_f32(from + i, VEC_LANES_32), VEC_LANES_32);                   \
        }                                                                                          \
        return i;                                                                                  \
    }                                                                                              \
    DEFINE_MOVE(widen_##T, float, uint16_t, widen_run_##T, T##_to_f32)                             \
    DEFINE_MOVE(narrow_##T, uint16_t, float, narrow_run_##T, f32_to_##T)
/* NOLINTEND(bugprone-macro-parentheses) */

VEC_INLINE void copy_bytes(char *to, const char *from, int64_t bytes) {
    int64_t i = 0;
    for (; i + VEC_BYTES <= bytes; i += VEC_BYTES) {
        vstore_bytes(to + i, vload_bytes(from + i, VEC_BYTES), VEC_BYTES);
    }
    if (i < bytes) {
        vstore_bytes(to + i, vload_bytes(from + i, bytes - i), bytes - i);
    }
}

/* The bits of any element of a size. */
typedef struct __attribute__((may_alias)) {
    uint32_t words[4];
} loose_element_128;

#define COPY_RUN(to, from, count)                                                                  \
    (copy_bytes((char *)(to), (const char *)(from), (count) * (int64_t)sizeof *(to)), (count))
#define AS_IS(value) (value)
#define IS_TRUE(value) ((value) != 0)

DEFINE_MOVE(copy_32, loose_32, loose_32, COPY_RUN, AS_IS)
DEFINE_MOVE(copy_64, loose_64, loose_64, COPY_RUN, AS_IS)
DEFINE_MOVE(copy_128, loose_element_128, loose_element_128, COPY_RUN, AS_IS)
DEFINE_HALF_MOVES(f16)
DEFINE_HALF_MOVES(bf16)

/* The low bits of a sum of products depend only on the low bits of the factors, signed or not. */
DEFINE_PLAIN_MOVE(widen_u8, uint32_t, uint8_t, AS_IS)
DEFINE_PLAIN_MOVE(narrow_u8, uint8_t, uint32_t, (uint8_t))
DEFINE_PLAIN_MOVE(widen_u16, uint32_t, uint16_t, AS_IS)
DEFINE_PLAIN_MOVE(narrow_u16, uint16_t, uint32_t, (uint16_t))

/* Truths are counted in floats, as an integer count could wrap round to 0. */
DEFINE_PLAIN_MOVE(widen_b8, float, uint8_t, (float)IS_TRUE)
DEFINE_PLAIN_MOVE(narrow_b8, uint8_t, float, IS_TRUE)

static void transpose_32(matrix to, matrix from, int64_t rows, int64_t columns) {
    transpose_matrix(to, from, rows, columns, 4);
}

static void transpose_64(matrix to, matrix from, int64_t rows, int64_t columns) {
    transpose_matrix(to, from, rows, columns, 8);
}

static void transpose_128(matrix to, matrix from, int64_t rows, int64_t columns) {
    copy_128((matrix){to.data, 1, to.row}, (matrix){from.data, from.row, 1}, rows, columns);
}

static void spread(char *data, int64_t step, int64_t lines, int64_t count, int64_t size,
                   bool columns) {
    const uint64_t sign = (uint64_t)1 << 63;
    vu64 real_signs = {0};
    vu64 imag_signs = {0};
    for (int i = 0; i < VEC_LANES_64; i++) {
        real_signs[i] = size == 8 ? sign >> 32 : i % 2 ? 0 : sign;
        imag_signs[i] = size == 8 || i % 2 ? sign : 0;
    }
    for (int64_t line = 0; line < lines; line++) {
        char *first = data + 2 * line * step;
        for (char *at = first; at < first + count * size; at += VEC_BYTES) {
            vu64 z = vload_u64(at, VEC_LANES_64);
            vu64 swapped = size == 8 ? z << 32 | z >> 32 : swap_neighbours(z);
            if (columns) {
                vstore_u64(at, z ^ imag_signs, VEC_LANES_64);
            }
            vstore_u64(at + step, columns ? swapped : swapped ^ real_signs, VEC_LANES_64);
        }
    }
}

static __attribute__((noinline)) void multiply_by_transpose(const matmul_format *format,
                                                            matmul_block *block, matrix b) {
    _Alignas(64) char buffer[SMALL_BYTES];
    matrix packed = {buffer, block->b_step / format->size, 1};
    format->transpose(packed, matrix_transposed(b), block->columns, block->depth);
    block->b = buffer;
    format->tiles->multiply(block);
}

/* Goes straight to the tiles with one small product of real, native elements, or returns false. */
VEC_INLINE bool multiply_small(const matmul_format *format, const tenon_kernel_args *args) {
    if (args->outputs[0]->ndim != 2) {
        return false;
    }
    const DLTensor *a = args->inputs[0];
    const DLTensor *b = args->inputs[1];
    const DLTensor *c = args->outputs[0];
    const matmul_tiles *tiles = format->tiles;
    const int64_t size = format->size;
    int64_t m = a->shape[0];
    int64_t k = a->shape[1];
    int64_t n = b->shape[1];
    /* The steps along a size of 1 may be anything, so those cases take the long way. */
    if ((uint64_t)((m - 2) | (k - 2) | (n - 2)) >= SMALL_SIZE || m * k * n > SMALL_WORK ||
        a->strides[1] != 1 || c->strides[1] != 1 || (!tiles->masks && n % (VEC_BYTES / size))) {
        return false;
    }
    matmul_block block = {a->data,
                          b->data,
                          c->data,
                          m,
                          n,
                          k,
                          a->strides[0] * size,
                          b->strides[0] * size,
                          c->strides[0] * size,
                          tiles->panel * size,
                          false,
                          false};
    if (b->strides[1] == 1) {
        tiles->multiply(&block);
        return true;
    }
    block.b_step = padded_to(n * size, VEC_BYTES);
    if (b->strides[0] == 1 && k * block.b_step <= SMALL_BYTES) {
        multiply_by_transpose(format, &block, matrix_of(b));
        return true;
    }
    return false;
}

#define DEFINE_KERNEL(T, lane, wide_bits, is_native, widen, narrow)                                \
    static tenon_status matmul_##T(void *ctx, const tenon_kernel_args *args) {                     \
        (void)ctx;                                                                                 \
        static const matmul_format format = {                                                      \
            &TILES_OF(lane), sizeof(scalar_##T),                                                   \
            (wide_bits) / 8, (wide_bits) / 8 / sizeof(scalar_##lane),                              \
            is_native,       widen,                                                                \
            narrow,          transpose_##wide_bits,                                                \
            spread};                                                                               \
        bool is_done = format.native && format.parts == 1 ? multiply_small(&format, args)          \
                                                          : CPU_ISA_NAME(matmul_by_vector)(args);  \
        return is_done ? TENON_OK : matmul_run(&format, args);                                     \
    }
#define NATIVE_KERNEL(T, lane, bits) DEFINE_KERNEL(T, lane, bits, true, copy_##bits, copy_##bits)
#define WIDENED_KERNEL(T, lane) DEFINE_KERNEL(T, lane, 32, false, widen_##T, narrow_##T)

WIDENED_KERNEL(b8, f32)
WIDENED_KERNEL(u8, u32)
WIDENED_KERNEL(u16, u32)
WIDENED_KERNEL(f16, f32)
WIDENED_KERNEL(bf16, f32)
NATIVE_KERNEL(u32, u32, 32)
NATIVE_KERNEL(u64, u64, 64)
NATIVE_KERNEL(f32, f32, 32)
NATIVE_KERNEL(f64, f64, 64)
NATIVE_KERNEL(c64, f32, 64)
NATIVE_KERNEL(c128, f64, 128)

CPU_KERNEL_FINDER(find_matmul) {
    static const tenon_kernel kernels[DTYPE_COUNT + 1] = {
        [DTYPE_BOOL] = matmul_b8, [DTYPE_I8] = matmul_u8,     [DTYPE_U8] = matmul_u8,
        [DTYPE_I16] = matmul_u16, [DTYPE_U16] = matmul_u16,   [DTYPE_I32] = matmul_u32,
        [DTYPE_U32] = matmul_u32, [DTYPE_I64] = matmul_u64,   [DTYPE_U64] = matmul_u64,
        [DTYPE_F16] = matmul_f16, [DTYPE_BF16] = matmul_bf16, [DTYPE_F32] = matmul_f32,
        [DTYPE_F64] = matmul_f64, [DTYPE_C64] = matmul_c64,   [DTYPE_C128] = matmul_c128,
    };
    return strcmp(op, "matmul") == 0 ? kernels[dtype_id_of(dtype)] : NULL;
}
