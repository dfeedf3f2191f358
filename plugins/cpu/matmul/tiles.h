/* The tiles of one lane type. tiles.c includes this once for each, with these defined:
 *
 *     LANE                 f32, f64, u32 or u64
 *     FUSED(a, b, c)       a * b + c on vectors
 *     TILE_SHAPES(X)       X(rows, vectors) for each tile; every width must have one of one row
 *     PANEL_VECTORS        the greatest width */

#define NAME(name) CPU_JOIN(name, LANE)
#define SCALAR NAME(scalar)
#define VECTOR NAME(vector)
#define GROUP NAME(group)
#define LANE_SIZE ((int64_t)sizeof(SCALAR))
#define LANES (VEC_BYTES / LANE_SIZE)

typedef VEC_OF(SCALAR, VEC_BYTES) VECTOR;
typedef VEC_OF(SCALAR, 16) GROUP;

/* Adds column `offset` of a, times one row of b, to the sums. */
VEC_INLINE void NAME(step)(VECTOR sums[MAX_ROWS][MAX_VECTORS], const int rows, const int vectors,
                           const char *const quads[MAX_QUADS], int64_t a_step, int64_t offset,
                           const char *b, int64_t lanes) {
    VECTOR row[MAX_VECTORS];
    UNROLLED for (int64_t v = 0; v < vectors; v++) {
        row[v] = (VECTOR)load_panel_row(b + v * VEC_BYTES, lanes * LANE_SIZE);
    }
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        const SCALAR(*a)[STEPS] = (const SCALAR(*)[STEPS])(quads[r / 4] + r % 4 * a_step);
        VECTOR factor = NAME(vsplat)((*a)[offset]);
        UNROLLED for (int64_t v = 0; v < vectors; v++) {
            sums[r][v] = FUSED(factor, row[v], sums[r][v]);
        }
    }
}

/* `rows` by `vectors` of c. Only a tile of one vector may have fewer `lanes` than a vector does. */
FOR_EACH_SIZE void NAME(tile)(const matmul_block *block, const char *a, const char *b, char *c,
                              const int rows, const int vectors, int64_t lanes) {
    const int64_t a_step = block->a_step;
    const int64_t b_step = block->b_step;
    int64_t left = block->depth;
    VECTOR sums[MAX_ROWS][MAX_VECTORS];
    const char *quads[MAX_QUADS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        quads[r / 4] = a + r / 4 * 4 * a_step;
        UNROLLED for (int64_t v = 0; v < vectors; v++) {
            sums[r][v] = (VECTOR){0};
        }
    }
    if (rows >= 6 && rows * vectors >= 12) {
        if (left >= LONG_DEPTH) {
            prefetch_result(c, block->c_step, rows, vectors);
        }
        for (; left >= LINE_BYTES / LANE_SIZE; left -= LINE_BYTES / LANE_SIZE) {
            if (!is_banded(block)) {
                prefetch_next_rows(quads[0], a_step, rows);
            }
            ROLLED for (int64_t i = 0; i < LINE_BYTES / LANE_SIZE; i += STEPS) {
                UNROLLED for (int64_t offset = 0; offset < STEPS; offset++, b += b_step) {
                    NAME(step)(sums, rows, vectors, quads, a_step, offset, b, lanes);
                }
                advance_quads(quads, rows, STEPS * LANE_SIZE);
            }
        }
    }
    ROLLED for (; left > 0; left--, b += b_step) {
        NAME(step)(sums, rows, vectors, quads, a_step, 0, b, lanes);
        advance_quads(quads, rows, LANE_SIZE);
    }
    const int64_t c_step = block->c_step;
    if (block->accumulate) {
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            UNROLLED for (int64_t v = 0; v < vectors; v++) {
                sums[r][v] += NAME(vload)(c + r * c_step + v * VEC_BYTES, lanes);
            }
        }
    }
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        UNROLLED for (int64_t v = 0; v < vectors; v++) {
            NAME(vstore)(c + r * c_step + v * VEC_BYTES, sums[r][v], lanes);
        }
    }
}

/* Masked loads and stores are slower than plain ones of the same lanes. */
VEC_INLINE void NAME(narrow_tile)(const matmul_block *block, const char *a, const char *b, char *c,
                                  const int rows, int64_t lanes) {
#if VEC_AVX512
    if (_Generic((SCALAR)0, float
                 : rows % 2 == 0, default
                 : false) &&
        lanes <= LANES / 2 && block->depth >= PAIRED_DEPTH) {
        if (lanes == LANES / 2) {
            paired_tile(block, a, b, c, rows, LANES / 2);
        } else {
            paired_tile(block, a, b, c, rows, lanes);
        }
        return;
    }
#endif
    if (rows >= 6 && lanes == LANES) {
        NAME(tile)(block, a, b, c, rows, 1, LANES);
    } else {
        NAME(tile)(block, a, b, c, rows, 1, lanes);
    }
}

#define X(rows, vectors)                                                                           \
    static void NAME(tile_##rows##x##vectors)(const matmul_block *block, const char *a,            \
                                              const char *b, char *c, int64_t lanes) {             \
        (vectors) == 1 ? NAME(narrow_tile)(block, a, b, c, rows, lanes)                            \
                       : NAME(tile)(block, a, b, c, rows, vectors, LANES);                         \
    }
TILE_SHAPES(X)
#undef X

static void NAME(multiply)(const matmul_block *block) {
#define X(rows, vectors) [vectors][rows] = NAME(tile_##rows##x##vectors),
    static const tile_table tiles = {TILE_SHAPES(X)};
#undef X
#define X(rows, vectors) | (uint64_t)1 << (16 * ((vectors)-1) + (rows))
    cover_with_tiles(block, tiles, 0 TILE_SHAPES(X), LANES, PANEL_VECTORS);
#undef X
}

VEC_INLINE GROUP NAME(add_groups)(VECTOR sum) {
    union {
        VECTOR whole;
        GROUP parts[VEC_BYTES / 16];
    } split = {sum};
    UNROLLED for (int half = VEC_BYTES / 32; half > 0; half /= 2) {
        UNROLLED for (int i = 0; i < half; i++) {
            split.parts[i] += split.parts[half + i];
        }
    }
    return split.parts[0];
}

VEC_INLINE SCALAR NAME(total)(VECTOR sum) {
    GROUP group = NAME(add_groups)(sum);
    SCALAR total = group[0];
    UNROLLED for (int i = 1; i < 16 / LANE_SIZE; i++) {
        total += group[i];
    }
    return total;
}

/* Adds the low half of each 16 bytes to the high half, by units that alternate between a and b. */
VEC_INLINE VECTOR NAME(halve)(VECTOR a, VECTOR b, const int unit) {
    return (VECTOR)vinterleave((vu8)a, (vu8)b, unit, 0) +
           (VECTOR)vinterleave((vu8)a, (vu8)b, unit, 1);
}

/* The totals of one column's sums, in a third of the steps that they would take one by one. */
VEC_INLINE void NAME(totals)(SCALAR totals[DOT_ROWS], VECTOR sums[DOT_ROWS][DOT_COLUMNS],
                             const int column) {
    VECTOR pairs[2] = {NAME(halve)(sums[0][column], sums[1][column], LANE_SIZE),
                       NAME(halve)(sums[2][column], sums[3][column], LANE_SIZE)};
    if (LANE_SIZE == 4) {
        pairs[0] = NAME(halve)(pairs[0], pairs[1], 8);
    }
    const int64_t count = 16 / LANE_SIZE;
    UNROLLED for (int64_t r = 0; r < DOT_ROWS; r += count) {
        GROUP group = NAME(add_groups)(pairs[r / count]);
        memcpy(totals + r, &group, sizeof group);
    }
}

VEC_INLINE void NAME(dot_step)(VECTOR sums[DOT_ROWS][DOT_COLUMNS], const int rows,
                               const int columns, const matmul_block *block, const char *a,
                               const char *b, int64_t lanes) {
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        VECTOR row = NAME(vload)(a + r * block->a_step, lanes);
        UNROLLED for (int64_t j = 0; j < columns; j++) {
            sums[r][j] = FUSED(row, NAME(vload)(b + j * block->b_step, lanes), sums[r][j]);
        }
    }
}

/* `rows` by `columns` elements of c, each from a vector of partial sums. */
FOR_EACH_SIZE void NAME(dot_tile)(const matmul_block *block, int64_t row, int64_t column,
                                  const int rows, const int columns) {
    const char *a = block->a + row * block->a_step;
    const char *b = block->b + column * block->b_step;
    int64_t left = block->depth;
    VECTOR sums[DOT_ROWS][DOT_COLUMNS] = {{{0}}};
    if (rows == 1) {
        /* A lone sum would wait for itself at every step. */
        for (; left >= DOT_ROWS * LANES; left -= DOT_ROWS * LANES) {
            UNROLLED for (int r = 0; r < DOT_ROWS; r++, a += VEC_BYTES, b += VEC_BYTES) {
                sums[r][0] = FUSED(NAME(vload)(a, LANES), NAME(vload)(b, LANES), sums[r][0]);
            }
        }
        sums[0][0] = (sums[0][0] + sums[1][0]) + (sums[2][0] + sums[3][0]);
    }
    ROLLED for (; left >= LANES; left -= LANES, a += VEC_BYTES, b += VEC_BYTES) {
        if (rows > 1) {
            prefetch_next_rows(a, block->a_step, rows);
        }
        NAME(dot_step)(sums, rows, columns, block, a, b, LANES);
    }
    if (left > 0) {
        NAME(dot_step)(sums, rows, columns, block, a, b, left);
    }
    UNROLLED for (int j = 0; j < columns; j++) {
        SCALAR totals[DOT_ROWS] = {NAME(total)(sums[0][j])};
        if (rows == DOT_ROWS) {
            NAME(totals)(totals, sums, j);
        }
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            SCALAR *c = (SCALAR *)(block->c + (row + r) * block->c_step) + column + j;
            *c = block->accumulate ? totals[r] + *c : totals[r];
        }
    }
}

/* A compact column of c from rows of two vectors at most, where any bookkeeping would show. Returns
 * how many rows it did. */
FOR_EACH_SIZE int64_t NAME(short_dots)(const matmul_block *block, const int whole, int64_t rest) {
    const int64_t a_step = block->a_step;
    const int64_t rows = block->rows - block->rows % DOT_ROWS;
    const VECTOR first = whole ? NAME(vload)(block->b, LANES) : (VECTOR){0};
    const VECTOR last = NAME(vload)(block->b + whole * VEC_BYTES, rest);
    const char *a = block->a;
    SCALAR *c = (SCALAR *)block->c;
    for (int64_t row = 0; row < rows; row += DOT_ROWS) {
        VECTOR sums[DOT_ROWS][DOT_COLUMNS];
        UNROLLED for (int r = 0; r < DOT_ROWS; r++) {
            const char *from = a + (row + r) * a_step;
            sums[r][0] = NAME(vload)(from + whole * VEC_BYTES, rest) * last;
            if (whole) {
                sums[r][0] = FUSED(NAME(vload)(from, LANES), first, sums[r][0]);
            }
        }
        NAME(totals)(c + row, sums, 0);
    }
    return rows;
}

static void NAME(dots)(const matmul_block *block) {
    const int64_t depth = block->depth;
    int64_t row = 0;
    if (block->columns == 1 && block->c_step == LANE_SIZE && !block->accumulate) {
        row = depth < LANES        ? NAME(short_dots)(block, 0, depth)
              : depth == LANES     ? NAME(short_dots)(block, 0, LANES)
              : depth <= 2 * LANES ? NAME(short_dots)(block, 1, depth - LANES)
                                   : 0;
    }
    for (; row + DOT_ROWS <= block->rows; row += DOT_ROWS) {
        int64_t column = 0;
        for (; column + DOT_COLUMNS <= block->columns; column += DOT_COLUMNS) {
            NAME(dot_tile)(block, row, column, DOT_ROWS, DOT_COLUMNS);
        }
        for (; column < block->columns; column++) {
            NAME(dot_tile)(block, row, column, DOT_ROWS, 1);
        }
    }
    for (; row < block->rows; row++) {
        for (int64_t column = 0; column < block->columns; column++) {
            NAME(dot_tile)(block, row, column, 1, 1);
        }
    }
}

const matmul_tiles CPU_ISA_NAME(NAME(matmul_tiles)) = {
    .multiply = NAME(multiply),
    .dots = NAME(dots),
    .lane_size = LANE_SIZE,
    .lanes = LANES,
    .panel = PANEL_VECTORS * LANES,
    .block_bytes = BLOCK_BYTES,
    .large_block_bytes = LARGE_BLOCK_BYTES,
    .masks = HAS_MASKS,
};

#undef LANE
#undef FUSED
