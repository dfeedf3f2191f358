/* A tiled matrix product for any dtype and strides, at the full precision of the dtype. A block
 * makes one tile of the result, and each thread a square of it, from slices of both operands that
 * pass through shared memory. Signed integers wrap as unsigned ones do, and share their kernels. */
#include "packs.cuh"

enum { SQUARE = 4, SLICE_DEPTH = 16 };
static_assert(PRODUCT_TILE * PRODUCT_TILE == BLOCK_THREADS * SQUARE * SQUARE);

template <class T> DEVICE T multiply_add(T a, T b, T sum) {
    if constexpr (__is_class(T)) {
        return {multiply_add(-a.imag, b.imag, multiply_add(a.real, b.real, sum.real)),
                multiply_add(a.imag, b.real, multiply_add(a.real, b.imag, sum.imag))};
    } else if constexpr (__is_same(T, float)) {
        return fmaf(a, b, sum);
    } else if constexpr (__is_same(T, double)) {
        return fma(a, b, sum);
    } else if constexpr (__is_same(T, b8::value)) {
        return sum | (a & b);
    } else {
        return sum + a * b;
    }
}

/* The spare square keeps rows aligned, and spreads a column over the banks. */
template <class Value> using slice = pack<Value, SQUARE>[SLICE_DEPTH][PRODUCT_TILE / SQUARE + 1];

/* Rows of a, or columns of b, from the tile's first one on. */
struct strip {
    uint64_t address;
    int64_t outer_step;
    int64_t inner_step;
    uint64_t count;
    int type;
};

/* A widening product has operands of halves or of bytes, whose kind is known only at run time. */
template <class Type, bool Widens> DEVICE typename Type::value fetch(int type, uint64_t address) {
    if constexpr (!Widens) {
        return Type::widen(global<const typename Type::stored>(address));
    } else if constexpr (__is_same(Type, f32)) {
        uint16_t half = global<const uint16_t>(address);
        return type == DTYPE_F16 ? f16::widen(half) : bf16::widen(half);
    } else {
        uint8_t byte = global<const uint8_t>(address);
        return type == DTYPE_I8 ? (int8_t)byte : byte;
    }
}

/* What lies outside the matrix is 0. Neighbouring threads follow the operand's shorter stride. */
template <class Type, bool Widens>
DEVICE void fetch_slice(slice<typename Type::value> &to, const strip &from, uint64_t start,
                        uint64_t k) {
    bool along_k = llabs(from.inner_step) < llabs(from.outer_step);
    UNROLL
    for (unsigned base = 0; base < SLICE_DEPTH * PRODUCT_TILE; base += BLOCK_THREADS) {
        unsigned i = base + threadIdx.x;
        unsigned outer = along_k ? i / SLICE_DEPTH : i % PRODUCT_TILE;
        unsigned inner = along_k ? i % SLICE_DEPTH : i / PRODUCT_TILE;
        typename Type::value x = {};
        if (outer < from.count && start + inner < k) {
            x = fetch<Type, Widens>(from.type, from.address + outer * from.outer_step +
                                                   (start + inner) * from.inner_step);
        }
        to[inner][outer / SQUARE].lane[outer % SQUARE] = x;
    }
}

template <class Type, bool Widens>
DEVICE void multiply_tile(const matmul_parameters &p, uint64_t tile) {
    using value = typename Type::value;
    __shared__ slice<value> a_slice, b_slice;
    uint64_t tile_row = divide(tile, p.column_tiles);
    uint64_t product = divide(tile_row, p.row_tiles);
    uint64_t left = (tile - tile_row * p.column_tiles.size) * PRODUCT_TILE;
    uint64_t top = (tile_row - product * p.row_tiles.size) * PRODUCT_TILE;
    uint64_t at[3];
    locate(p.batch, p.axes, product, p.operands, at);
    strip a = {at[1] + top * p.row_steps[1], p.row_steps[1], p.column_steps[1], p.m - top,
               p.types[1]};
    strip b = {at[2] + left * p.column_steps[2], p.column_steps[2], p.row_steps[2], p.n - left,
               p.types[2]};

    unsigned down = threadIdx.x / (PRODUCT_TILE / SQUARE);
    unsigned across = threadIdx.x % (PRODUCT_TILE / SQUARE);
    bool is_inside = down * SQUARE < a.count && across * SQUARE < b.count;
    value sums[SQUARE * SQUARE] = {};
    for (uint64_t start = 0; start < p.k; start += SLICE_DEPTH) {
        fetch_slice<Type, Widens>(a_slice, a, start, p.k);
        fetch_slice<Type, Widens>(b_slice, b, start, p.k);
        __syncthreads();
        if (is_inside) {
            _Pragma("unroll 4") for (int inner = 0; inner < SLICE_DEPTH; inner++) {
                pack<value, SQUARE> column = a_slice[inner][down];
                pack<value, SQUARE> row = b_slice[inner][across];
                UNROLL
                for (int i = 0; i < SQUARE * SQUARE; i++) {
                    sums[i] = multiply_add(column.lane[i / SQUARE], row.lane[i % SQUARE], sums[i]);
                }
            }
        }
        __syncthreads();
    }
    UNROLL
    for (int i = 0; i < SQUARE * SQUARE; i++) {
        uint64_t row = top + down * SQUARE + i / SQUARE;
        uint64_t column = left + across * SQUARE + i % SQUARE;
        if (row < p.m && column < p.n) {
            global<typename Type::stored>(at[0] + row * p.row_steps[0] +
                                          column * p.column_steps[0]) = Type::narrow(sums[i]);
        }
    }
}

#define PRODUCT_KERNEL(name, Type, widens)                                                         \
    KERNEL(name##_##Type, matmul_parameters) {                                                     \
        uint64_t tiles = p.batch.pack_count * p.row_tiles.size * p.column_tiles.size;              \
        ROLLED                                                                                     \
        for (uint64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {                        \
            multiply_tile<Type, widens>(p, tile);                                                  \
        }                                                                                          \
    }

#define MATMUL_KERNEL(Type) PRODUCT_KERNEL(matmul, Type, false)

MATMUL_KERNEL(b8)
MATMUL_KERNEL(u8)
MATMUL_KERNEL(u16)
MATMUL_KERNEL(u32)
MATMUL_KERNEL(u64)
MATMUL_KERNEL(f16)
MATMUL_KERNEL(bf16)
MATMUL_KERNEL(f32)
MATMUL_KERNEL(f64)
MATMUL_KERNEL(c64)
MATMUL_KERNEL(c128)
PRODUCT_KERNEL(widening_matmul, u32, true)
PRODUCT_KERNEL(widening_matmul, f32, true)
